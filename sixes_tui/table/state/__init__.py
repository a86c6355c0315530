"""The public state of a game, which every peer and the verifier work out alike."""
