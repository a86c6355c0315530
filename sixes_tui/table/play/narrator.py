"""Turns the growing log into events, each told once, and only when no drop can take it back."""

from collections.abc import Iterator
from dataclasses import replace

from net.session.session import Session
from sixes_tui.table.api.events import Caught, Dealt, Event, RoundEnded, Started
from sixes_tui.table.play.bot_check import check_bots
from sixes_tui.table.play.hands import Hands
from sixes_tui.table.state.game_state import GameState


class Narrator:
    def __init__(self, session: Session[GameState], hands: Hands | None, seat: int | None) -> None:
        """Starts from the opening of the round under way, so that a resumed seat hears all of it."""
        self._session, self._hands, self._seat = session, hands, seat
        chain = session.chain
        start = chain.ledger
        while start.game_state.round and (earlier := chain.state(start.length - 1)):
            start = earlier
        self._told = [(start.length, start.head)]
        self._rounds = len(start.game_state.results)
        self._findings = len(chain.findings)
        self._rebuked: set[int] = set()
        self.bot_moves = 0
        """How many cards of others' bots have been checked."""
        self.started = Started(seat, start.game_state.setup.names, start.game_state.game.chips)

    def news(self) -> Iterator[Event]:
        chain, setup = self._session.chain, self._session.chain.ledger.game_state.setup
        for finding in chain.findings[self._findings :]:
            yield Caught(setup.seat_of(finding.peer), finding.reason)
        self._findings = len(chain.findings)
        for peer, reason in self._session.unsigned_faults.items():
            if peer not in self._rebuked:
                self._rebuked.add(peer)
                yield Caught(setup.seat_of(peer), reason)
        # Only our own late entries, a cheat's, and a branch that we leave, are told and then undone.
        while len(self._told) > 1 and chain.index_of(self._told[-1][1]) is None:
            self._told.pop()
        for length in range(self._told[-1][0] + 1, self._session.firm_length + 1):
            before, after = chain.state(length - 1), chain.state(length)
            if before and after and after.game_state is not before.game_state:
                yield from self._tell(after.game_state)
            self._told = [*self._told[-99:], (length, chain.entries[length - 1].id)]

    def _tell(self, game_state: GameState) -> Iterator[Event]:
        for event in game_state.news:
            if isinstance(event, Dealt) and self._hands and game_state.round and self._seat is not None:
                yield replace(event, cards=self._hands.dealt(game_state.round, self._seat))
            elif not isinstance(event, RoundEnded):
                yield event
            elif event.result.round > self._rounds:
                self._rounds = event.result.round
                yield event
                report = check_bots(game_state, but=self._session.me)
                self.bot_moves += report.sound_moves
                for peer, reason in report.steered.items():
                    yield Caught(game_state.setup.seat_of(peer), reason, bots=True)
