"""A second verifier of game records, written from protocol.md alone.

It shares no code with Sixes and checks each equation by itself, so that it can be read beside that page.
"""
