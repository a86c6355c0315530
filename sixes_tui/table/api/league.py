"""A league: standings over many games. The same records give everyone the same one."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path


@dataclass(frozen=True)
class HeadToHead:
    """In the games that counted for both: how often a player finished ahead of another, level and behind."""

    ahead: int
    level: int
    behind: int


@dataclass(frozen=True)
class LeaguePlayer:
    id: str
    """The player's lasting key in hex or, if `name_only`, `name:` and the name."""
    name: str
    """As in the player's latest game."""
    label: str
    """What to show: the name, with the start of the key if another has it too, or with `*` if `name_only`."""
    name_only: bool
    """The games were of version 1, or the player had no key. Anyone could have used that name."""
    games: int
    wins: int
    par: float
    """The wins that an average seat would have had in those games."""
    rating: float
    """25 to begin with. Only games among two or more people move it."""
    uncertainty: float
    """One standard deviation of the rating, 8.33 to begin with."""
    rated_games: int
    cheated: int
    """Games in which the player was proved to cheat. Each counts as a last place."""
    against: Mapping[str, HeadToHead]
    """By the other player's id."""


@dataclass(frozen=True)
class LeagueTable:
    players: tuple[LeaguePlayer, ...] = ()
    """The highest rating first, and those with no rated game last."""
    games: int = 0


@dataclass(frozen=True)
class SkippedFile:
    path: Path
    reason: str


@dataclass(frozen=True)
class Dispute:
    """Two records of one game disagree. The one that more people signed to the end is counted."""

    counted: Path
    signed: int
    other: Path
    other_signed: int


@dataclass(frozen=True)
class League:
    all_time: LeagueTable
    evening: LeagueTable
    """The latest run of games in which each began within four hours of the one before."""
    evening_began: datetime | None
    """None if no game has a date, as in version 1."""
    skipped: tuple[SkippedFile, ...] = ()
    disputes: tuple[Dispute, ...] = ()
