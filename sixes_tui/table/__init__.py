"""A game of Sixes over `net`: the lobby, rounds, views and events."""

__all__: list[str] = []
