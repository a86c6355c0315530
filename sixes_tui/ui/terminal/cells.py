"""Text as the cells that it takes on a terminal."""

from functools import lru_cache

from rich.cells import cell_len

_JOINER = "\u200d"


@lru_cache(4096)
def cells(text: str) -> tuple[str, ...]:
    """What each cell holds: a character with its marks, or "" under the right half of a wide one."""
    if text.isascii():
        return tuple(text)
    clusters: list[str] = []
    for char in text:
        if clusters and (not cell_len(char) or clusters[-1].endswith(_JOINER)):
            clusters[-1] += char
        elif cell_len(char):
            clusters.append(char)
    return tuple(cell for cluster in clusters for cell in (cluster, *[""] * (cell_len(cluster) - 1)))
