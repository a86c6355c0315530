"""The signed, hash-chained log, its wire form and its files."""

__all__: list[str] = []
