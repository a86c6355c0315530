"""One person at one game under way, playing or watching: intents go in, and events and views come out."""

import random

from net.crypto.identity import Identity
from net.session.bucket import Bucket
from net.session.gossip import ASIDE_RATE
from net.session.messages import Aside, Entries, Message
from net.session.session import Session
from sixes_tui.table.chooser import Chooser
from sixes_tui.table.events import Event, GameEnded, RoundEnded, Said
from sixes_tui.table.failures import Failure, Trouble
from sixes_tui.table.hands import Hands
from sixes_tui.table.intents import AskHint, CarryOn, Intent, Play, Ready, Rejoin, Say
from sixes_tui.table.narrator import Narrator
from sixes_tui.table.saved import Kept, Sat, Saved, Whereabouts
from sixes_tui.table.text import MAX_CHAT, clean
from sixes_tui.table.viewing import table_view
from sixes_tui.table.views import TableView


class Sitting:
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
        self.chain, self.book = saved.chain, saved.book
        self.charter = self.chain.ledger.game.charter
        self.session = Session(
            self.chain,
            identity,
            nonce=nonce,
            sitting=saved.sittings,
            addresses=addresses,
            shares=lambda match, gone: self.hands.shares(match, gone) if self.hands else (),
            now=now,
        )
        self.hands: Hands | None = None
        self.chooser: Chooser | None = None
        self.seat: int | None = None
        if self.session.me is not None:
            self.seat, self.hands = self.charter.seat_of(self.session.me), Hands(identity, self.session.me)
            self.chooser = Chooser(self.session, self.hands, self.seat, auto, rng, events)
        self.ended = False
        self._narrator = Narrator(self.session, self.hands, self.seat)
        self._auto, self._events = auto is not None, events
        self._kept: list[Kept] = [Sat()]
        self._chat = Bucket(*ASIDE_RATE)
        events.append(self._narrator.started)

    @property
    def wake_at(self) -> float:
        return min(self.session.next_beat, self.chooser.wake_at) if self.chooser else self.session.next_beat

    def view(self, now: float) -> TableView:
        return table_view(self.session, self.hands, self.chooser, now)

    def receive(self, key: bytes, message: Message, now: float) -> None:
        if not (self.ended and isinstance(message, Entries)):
            self.session.gossip.receive(key, message, now)
        if isinstance(message, Entries):
            self._narrate(now)

    def intend(self, intent: Intent, now: float) -> None:
        """Call `step` first, so that the intent meets the table as it is now."""
        match intent:
            case Play() if self.chooser:
                self.chooser.play(intent.card, now)
            case Ready() if self.chooser:
                self.chooser.ready(now)
            case AskHint() if self.chooser:
                self.chooser.advise()
            case Say() if self.seat is not None and (text := clean(intent.text, MAX_CHAT)):
                if self._chat.take(now):
                    self.session.gossip.publish(Aside(text.encode()))
                    self._events.append(Said(self.charter.names[self.seat], text, yours=True))
            case CarryOn():
                self.session.carry_on(now)
            case Rejoin():
                self.session.rejoin()

    def step(self, now: float) -> None:
        self.session.tick(now)
        self._narrate(now)
        self._answer_pause(now)
        if self.chooser:
            self.chooser.step(now)
            self._narrate(now)
        self._listen()
        if not self.ended and self.session.parted(now):
            self.ended = True
            game = self.chain.ledger.game.game
            self._events.append(GameEnded(game.winners, game.chips, self.chain.ledger.head.hex()))

    def unwritten(self) -> tuple[list[Kept], bool]:
        """What the journal lacks, and whether it must be on disk before anything is sent."""
        session = self.session
        kept = [*session.intake.unwritten, *self._kept]
        sync = session.signed or Sat() in self._kept
        session.intake.unwritten, session.signed, self._kept = [], False, []
        return ([], False) if self.seat is None else (kept, sync)

    def _narrate(self, now: float) -> None:
        for event in self._narrator.news():
            self._events.append(event)
            if isinstance(event, RoundEnded) and self.chooser:
                self.chooser.hold(now)

    def _answer_pause(self, now: float) -> None:
        """With nobody at the keyboard, wait out the grace time and then go on in the best company."""
        session, ledger, stall = self.session, self.chain.ledger, self.session.standing.stall
        if stall is None or now < session.vigil.since + ledger.grace:
            return
        if session.me not in ledger.active:
            deserted = set(ledger.active) <= set(stall.peers) and now > session.vigil.since + 3 * ledger.grace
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
                self._events.append(Said(self.charter.names[self.charter.seat_of(peer)], text))
        self.session.gossip.asides.clear()
        for peer, presence in self.session.roll.latest.items():
            if self.book.get(peer) != presence.addresses:
                self.book[peer] = presence.addresses
                self._kept.append(Whereabouts(peer, presence.addresses))
