"""A table as sentences: how things stand, and what has changed that no event tells of."""

import math
import time
from collections.abc import Iterator, Sequence

from sixes_tui.rules import Card, Game
from sixes_tui.table.api.views import LobbyView, RoundResult, Stage, TableView
from sixes_tui.ui import words
from sixes_tui.ui.language import _, ngettext
from sixes_tui.ui.words.cards import rank_name


def names_of(view: TableView) -> list[str]:
    return [seat.name for seat in view.seats]


def columns(game: Game, deck: str) -> str:
    runs = []
    for suit in sorted({card.suit for card in game.played}):
        ranks = [card.rank for card in game.played if card.suit == suit]
        low, high = rank_name(min(ranks), deck), rank_name(max(ranks), deck)
        run = low if low == high else _("{low} to {high}").format(low=low, high=high)
        runs.append(f"{words.suit_name(suit, deck)} {run}")
    return _("On the table: {columns}.").format(columns="; ".join(runs)) if runs else _("The table is empty.")


def hand(cards: Sequence[Card], deck: str) -> str:
    if not cards:
        return _("You hold no cards.")
    return _("Your hand: {cards}.").format(cards=words.hand_by_suit(cards, deck))


def others_hand(name: str, cards: Sequence[Card] | None, deck: str) -> str:
    if cards is None:
        return _("{name}'s hand was never opened.").format(name=name)
    return _("{name} holds: {cards}.").format(name=name, cards=words.hand_by_suit(cards, deck))


def choices(view: TableView, deck: str) -> str:
    numbered = "; ".join(f"{n}: {words.card_name(card, deck)}" for n, card in enumerate(view.legal, 1))
    line = _("Your turn. {choices}.").format(choices=numbered)
    return line if view.turn_ends is None else f"{line} {_seconds_left(view.turn_ends)}"


def seats(view: TableView, deck: str) -> Iterator[str]:
    game = view.game
    for number, seat in enumerate(view.seats):
        held = ngettext("{n} card", "{n} cards", game.counts[number]).format(n=game.counts[number])
        notes = [held, words.amount(game.chips[number], game.rules)]
        marks = (
            (number == view.you, _("you")),
            (number == game.dealer, _("dealer")),
            (number == game.turn, _("to play")),
            (seat.missing, _("away")),
        )
        yield f"{seat.name}: {', '.join(notes + [mark for applies, mark in marks if applies])}."
        if seat.face_up:
            yield others_hand(seat.name, seat.face_up, deck)
    if game.rules.target is None:
        yield _("In the pot: {amount}.").format(amount=words.amount(game.pot, game.rules))


def round_result(result: RoundResult, game: Game, names: Sequence[str], deck: str) -> Iterator[str]:
    for name, left in zip(names, result.left, strict=True):
        if left != ():
            yield others_hand(name, left, deck)
    order = sorted(range(len(names)), key=lambda seat: -result.chips[seat])
    scores = "; ".join(f"{names[seat]}, {words.amount(result.chips[seat], game.rules)}" for seat in order)
    yield _("Standings: {scores}.").format(scores=scores)


def lobby_changes(old: LobbyView | None, new: LobbyView) -> Iterator[str]:
    if new.addresses and (old is None or old.addresses != new.addresses):
        yield _("Friends join with: {line}").format(line=words.join_line(new.addresses[0], new.password))
        if new.addresses[1:]:
            yield _("Other addresses: {addresses}").format(addresses=", ".join(new.addresses[1:]))
    if new.door and (old is None or old.door != new.door):
        yield _("With nothing installed: {line}").format(line=words.ssh_line(new.door))
        yield _("The SSH fingerprint is {fingerprint}").format(fingerprint=new.door.fingerprint)
    if old is None or (old.rules, old.options) != (new.rules, new.options):
        summary = f"{words.rules_summary(new.rules)}; {words.options_summary(new.options)}"
        yield _("The rules at this table: {summary}.").format(summary=summary)
    if old is None or old.names != new.names:
        yield seated(new)
    if new.watchers != (old.watchers if old else 0):
        yield _("Watching: {n}.").format(n=new.watchers)
    if old is None and new.you == 0:
        yield _("Type start when everyone is here; bots take the empty seats. Type help for more.")
    elif old is None:
        yield _("Waiting for the host to start. Type help for more.")


def seated(view: LobbyView) -> str:
    return _("Seated, {n} of {seats}: {names}.").format(
        n=len(view.names), seats=view.rules.players, names=words.listing(view.names)
    )


def table_changes(old: TableView | None, new: TableView) -> Iterator[str]:
    names = names_of(new)
    if new.code and new.peers > 1 and (old is None or old.code != new.code):
        yield _("The table code is {code}. Everyone should have the same one.").format(code=new.code)
    for number, seat in enumerate(new.seats):
        was_missing = old is not None and number < len(old.seats) and old.seats[number].missing
        if seat.missing and not was_missing and seat.wait_until is not None and new.stage is not Stage.OVER:
            yield (
                _("Waiting for {name}, who is out of touch.").format(name=seat.name)
                + " "
                + _seconds_left(seat.wait_until)
            )
    if new.pause and (old is None or old.pause != new.pause):
        yield _("The table is paused.")
        yield from words.pause_text(new.pause, names)
        if new.pause.can_rejoin:
            yield _("Type rejoin or quit.")
        elif new.you is not None and new.you not in new.pause.carrying_on:
            yield _("Type carry on, or wait.")
    elif old and old.pause and not new.pause:
        yield _("Play goes on.")
    if new.rematch and (old is None or old.rematch != new.rematch):
        yield _("Ready for a rematch: {names}.").format(names=words.listing(names[s] for s in new.rematch))


def _seconds_left(deadline: float) -> str:
    n = max(0, math.ceil(deadline - time.monotonic()))
    return ngettext("{n} second left.", "{n} seconds left.", n).format(n=n)
