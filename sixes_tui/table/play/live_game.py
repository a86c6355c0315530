"""One person at one game under way, playing or watching: intents go in, and events and views come out."""

import random

from net.crypto.identity import Identity
from net.session.bucket import Bucket
from net.session.gossip import ASIDE_RATE
from net.session.messages import Aside, Entries, Message
from net.session.session import Session
from sixes_tui.table.api.events import Event, GameEnded, RoundEnded, Said
from sixes_tui.table.api.failures import Failure, Trouble
from sixes_tui.table.api.intents import AskHint, CarryOn, Intent, Play, Ready, Rejoin, Say
from sixes_tui.table.api.text import MAX_CHAT, clean
from sixes_tui.table.api.views import TableView
from sixes_tui.table.play.hands import Hands
from sixes_tui.table.play.narrator import Narrator
from sixes_tui.table.play.saved import JournalItem, KnownAddresses, Opened, Saved
from sixes_tui.table.play.turns import Turns
from sixes_tui.table.play.view_builder import table_view


class LiveGame:
    def __init__(
        self,
        saved: Saved,
        identity: Identity,
        *,
        nonce: bytes,
        addresses: tuple[str, ...],
        auto: str | None,
        rng: random.Random,
        events: list[Event],
        now: float,
    ) -> None:
        self.chain, self.address_book = saved.chain, saved.address_book
        self.setup = self.chain.ledger.game_state.setup
        self.session = Session(
            self.chain,
            identity,
            nonce=nonce,
            openings=saved.openings,
            addresses=addresses,
            shares=lambda game_state, gone: self.hands.shares(game_state, gone) if self.hands else (),
            now=now,
        )
        self.hands: Hands | None = None
        self.turns: Turns | None = None
        self.seat: int | None = None
        if self.session.me is not None:
            self.seat, self.hands = self.setup.seat_of(self.session.me), Hands(identity, self.session.me)
            self.turns = Turns(self.session, self.hands, self.seat, auto, rng, events)
        self.ended = False
        self._narrator = Narrator(self.session, self.hands, self.seat)
        self._auto, self._events = auto is not None, events
        self._kept: list[JournalItem] = [Opened()]
        self._chat = Bucket(*ASIDE_RATE)
        events.append(self._narrator.started)

    @property
    def wake_at(self) -> float:
        return min(self.session.next_beat, self.turns.wake_at) if self.turns else self.session.next_beat

    def view(self, now: float) -> TableView:
        return table_view(self.session, self.hands, self.turns, now)

    def receive(self, key: bytes, message: Message, now: float) -> None:
        if not (self.ended and isinstance(message, Entries)):
            self.session.gossip.receive(key, message, now)
        if isinstance(message, Entries):
            self._narrate(now)

    def intend(self, intent: Intent, now: float) -> None:
        """Call `step` first, so that the intent meets the table as it is now."""
        match intent:
            case Play() if self.turns:
                self.turns.play(intent.card, now)
            case Ready() if self.turns:
                self.turns.ready(now)
            case AskHint() if self.turns:
                self.turns.advise()
            case Say() if self.seat is not None and (text := clean(intent.text, MAX_CHAT)):
                if self._chat.take(now):
                    self.session.gossip.publish(Aside(text.encode()))
                    self._events.append(Said(self.setup.names[self.seat], text, yours=True))
            case CarryOn():
                self.session.carry_on(now)
            case Rejoin():
                self.session.rejoin()

    def step(self, now: float) -> None:
        self.session.tick(now)
        self._narrate(now)
        self._answer_pause(now)
        if self.turns:
            self.turns.step(now)
            self._narrate(now)
        self._listen()
        if not self.ended and self.session.parted(now):
            self.ended = True
            game = self.chain.ledger.game_state.game
            self._events.append(GameEnded(game.winners, game.chips, self.chain.ledger.head.hex()))

    def unwritten(self) -> tuple[list[JournalItem], bool]:
        """What the journal lacks, and whether it must be on disk before anything is sent."""
        session = self.session
        kept = [*session.intake.unwritten, *self._kept]
        sync = session.signed or Opened() in self._kept
        session.intake.unwritten, session.signed, self._kept = [], False, []
        return ([], False) if self.seat is None else (kept, sync)

    def _narrate(self, now: float) -> None:
        for event in self._narrator.news():
            self._events.append(event)
            if isinstance(event, RoundEnded) and self.turns:
                self.turns.hold(now)

    def _answer_pause(self, now: float) -> None:
        """With nobody at the keyboard, wait out the grace time and then go on in the best company."""
        session, ledger, stall = self.session, self.chain.ledger, self.session.judgement.stall
        if stall is None or now < session.timeouts.since + ledger.grace:
            return
        if session.me not in ledger.active:
            deserted = (
                set(ledger.active) <= set(stall.peers) and now > session.timeouts.since + 3 * ledger.grace
            )
            if deserted and (self._auto or session.me is None):
                raise Failure(Trouble.HOST_LEFT)
        elif self._auto:
            if session.ballot.to_rejoin() and session.ballot.company(stall, now) == (session.me,):
                session.rejoin()
            else:
                session.carry_on(now)
            session.tick(now)

    def _listen(self) -> None:
        for peer, data in self.session.gossip.asides:
            if text := clean(data.decode(errors="replace"), MAX_CHAT):
                self._events.append(Said(self.setup.names[self.setup.seat_of(peer)], text))
        self.session.gossip.asides.clear()
        for peer, presence in self.session.roster.latest.items():
            if self.address_book.get(peer) != presence.addresses:
                self.address_book[peer] = presence.addresses
                self._kept.append(KnownAddresses(peer, presence.addresses))
