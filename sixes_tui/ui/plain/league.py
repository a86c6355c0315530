"""A league as sentences: the standings of the latest evening and of all time, and what was left out."""

from collections.abc import Iterator
from pathlib import Path

from sixes_tui.table.api.league import League, LeaguePlayer, LeagueTable
from sixes_tui.table.api.text import MAX_CHAT, clean
from sixes_tui.ui.language import _, ngettext


def league_lines(league: League) -> Iterator[str]:
    evening, all_time = league.evening, league.all_time
    if not all_time.players:
        yield _("No finished game counts for a league yet.")
    if evening.players and league.evening_began:
        title = ngettext(
            "The evening of {when}, {n} game:", "The evening of {when}, {n} games:", evening.games
        )
        yield title.format(when=f"{league.evening_began.astimezone():%Y-%m-%d %H:%M}", n=evening.games)
        yield from (*_standings(evening), "")
    if all_time.players:
        yield ngettext("All time, {n} game:", "All time, {n} games:", all_time.games).format(n=all_time.games)
        yield from (*_standings(all_time), "")
        yield _(
            "Par is the wins that an average seat would have had. A rating starts at 25, and its ± says how "
            "unsure it still is."
        )
    for file in league.skipped:
        yield _("Skipped {path}: {reason}").format(
            path=_named(file.path), reason=clean(file.reason, MAX_CHAT)
        )
    for dispute in league.disputes:
        yield _(
            "{counted} and {other} are one game, and disagree. The first counts: {n} signed it, against {m}."
        ).format(
            counted=_named(dispute.counted),
            other=_named(dispute.other),
            n=dispute.signed,
            m=dispute.other_signed,
        )


def _standings(table: LeagueTable) -> Iterator[str]:
    for place, player in enumerate(table.players, 1):
        yield " ".join([f"{place}.", *_figures(player)])
        for other in table.players:
            if met := player.against.get(other.id):
                yield "   " + _("Against {name}: {ahead} ahead, {level} level, {behind} behind.").format(
                    name=other.label, ahead=met.ahead, level=met.level, behind=met.behind
                )


def _figures(player: LeaguePlayer) -> Iterator[str]:
    yield _("{name} won {wins} of {games}; par is {par:.1f}.").format(
        name=player.label, wins=player.wins, games=player.games, par=player.par
    )
    if player.rated_games:
        yield _("Rating {rating:.1f} ± {uncertainty:.1f}.").format(
            rating=player.rating, uncertainty=player.uncertainty
        )
    else:
        yield _("Only games against other people give a rating.")
    if player.name_only:
        yield _("Known only by name, which anyone could have used.")
    if player.cheated:
        yield ngettext(
            "Was proved to cheat in {n} game, which counts as a last place.",
            "Was proved to cheat in {n} games, which count as last places.",
            player.cheated,
        ).format(n=player.cheated)


def _named(path: Path) -> str:
    return clean(str(path), 2 * MAX_CHAT)
