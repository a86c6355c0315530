"""Bots that people write. Each runs in a process of its own, so that it cannot stall or end a game."""
