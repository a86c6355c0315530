"""The rules, a record's verdict and past games, as lines of text."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence

from sixes_tui.rules import Rules
from sixes_tui.table.api.client import Fault, PastGame, SavedGame, Verdict
from sixes_tui.table.api.text import MAX_NAME, clean
from sixes_tui.ui import words
from sixes_tui.ui.language import _
from sixes_tui.ui.tally import Tally

MAX_WIDTH = 88
MAX_REASON = 300


def rules_lines(rules: Rules, deck: str, *, wrap: bool = False) -> Iterator[str]:
    """Unwrapped, a paragraph is one line, which a screen reader says without a break."""
    width = max(20, min(shutil.get_terminal_size().columns - 1, MAX_WIDTH))
    yield _("The rules at this table: {summary}.").format(summary=words.rules_summary(rules))
    for section in words.rules_text(rules, deck):
        yield from ("", section.title)
        for paragraph in section.paragraphs:
            yield (
                textwrap.fill(paragraph, width, initial_indent="  ", subsequent_indent="  ")
                if wrap
                else paragraph
            )


def verdict_lines(verdict: Verdict) -> Iterator[str]:
    names = [clean(name, MAX_NAME) for name in verdict.names]
    if not verdict.sound:
        yield _("Not sound.") + (" " + _fault_text(verdict.fault, names) if verdict.fault else "")
        return
    if verdict.finished:
        yield _("Sound and finished: every shuffle, play, pass and chip checks out.")
    else:
        yield _("Unfinished: the record is sound as far as it goes, but stops before the game ends.")
    yield _("Entries: {entries}. Rounds: {rounds}.").format(entries=verdict.entries, rounds=verdict.rounds)
    if verdict.code:
        yield _("Table code: {code}.").format(code=verdict.code)
    if verdict.chips:
        scores = ", ".join(f"{name} {chips}" for name, chips in zip(names, verdict.chips, strict=False))
        yield _("Standings: {scores}.").format(scores=scores)
    if verdict.winners:
        yield _("Won by {names}.").format(names=words.listing(names[seat] for seat in verdict.winners))
    if verdict.signers:
        yield _("The record binds only the people still playing at its end: {names}.").format(
            names=words.listing(names[seat] for seat in verdict.signers)
        )
    if verdict.carried_on:
        yield _("They carried on without others, who never agreed to what came after.")
    for fault in verdict.evidence:
        yield _("Refused during the game, and kept as evidence:") + " " + _fault_text(fault, names)
    if verdict.head:
        yield _("Last entry: {head}").format(head=verdict.head)


def _fault_text(fault: Fault, names: Sequence[str]) -> str:
    reason = clean(fault.reason, MAX_REASON).rstrip(".")
    if fault.seat is None:
        return _("At entry {entry}: {reason}.").format(entry=fault.entry, reason=reason)
    name = names[fault.seat] if 0 <= fault.seat < len(names) else "?"
    return _("At entry {entry}, seat {seat} ({name}): {reason}.").format(
        entry=fault.entry, seat=fault.seat, name=name, reason=reason
    )


def history_lines(past: Sequence[PastGame]) -> Iterator[str]:
    if not past:
        yield _("You have not finished a game yet.")
        return
    tally = Tally.of(past)
    yield _("Games won: {won} of {all} ({rate}).").format(**_rate(tally.games_won, tally.games))
    yield _("Rounds won: {won} of {all} ({rate}).").format(**_rate(tally.rounds_won, tally.rounds))
    for number, game in enumerate(past, 1):
        line = _("{when}: won with {amount}, against {names}.")
        if game.you not in game.winners:
            line = _("{when}: place {place} with {amount}, against {names}.")
        mine = game.chips[game.you]
        line = line.format(
            when=f"{game.ended.astimezone():%Y-%m-%d %H:%M}",
            place=1 + sum(chips > mine for chips in game.chips),
            amount=words.amount(mine, game.rules),
            names=_others(game),
        )
        yield f"{number}. {line} {game.record}"


def unfinished_lines(games: Sequence[SavedGame]) -> Iterator[str]:
    if games:
        yield _("Unfinished games, for “sixes resume”:")
    yield from (saved_text(game) for game in games)


def saved_text(game: SavedGame) -> str:
    return _("{game}, saved {when}, against {names}.").format(
        game=game.id, when=f"{game.saved.astimezone():%Y-%m-%d %H:%M}", names=_others(game)
    )


def _others(game: PastGame | SavedGame) -> str:
    return words.listing(name for seat, name in enumerate(game.names) if seat != game.you)


def _rate(won: int, played: int) -> dict[str, object]:
    return {"won": won, "all": played, "rate": f"{won / max(played, 1):.0%}"}
