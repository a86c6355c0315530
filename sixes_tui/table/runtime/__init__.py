"""Runs a peer: its stages, its thread, and all of its I/O."""
