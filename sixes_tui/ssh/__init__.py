"""The SSH door: one ordinary client for each guest."""

__all__: list[str] = []
