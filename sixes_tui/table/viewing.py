"""Builds one person's view of a table from the session."""

import math

from net.session.session import Session
from sixes_tui.table.chooser import Chooser
from sixes_tui.table.code import in_words
from sixes_tui.table.hands import Hands
from sixes_tui.table.match import Match
from sixes_tui.table.views import Cause, Holder, Pause, SeatView, Stage, TableView


def table_view(
    session: Session[Match], hands: Hands | None, chooser: Chooser | None, now: float
) -> TableView:
    ledger = session.chain.ledger
    match, charter, state = ledger.game, ledger.game.charter, ledger.game.round
    you = None if session.me is None else charter.seat_of(session.me)
    plays = [(seat, card) for seat, card in state.history if card is not None] if state else []
    again = {
        peer for peer, presence in session.roll.latest.items() if presence.again and not presence.leaving
    }
    if session.again and session.me is not None:
        again.add(session.me)
    return TableView(
        stage=state.stage if state else Stage.OVER if ledger.due is None else Stage.DEALING,
        game=match.game,
        options=charter.options,
        seats=tuple(_seat(session, seat, now) for seat in range(charter.rules.players)),
        you=you,
        code=in_words(ledger.code) if ledger.code else None,
        peers=len(ledger.active),
        hand=hands.held(state, you) if hands and state and you is not None else (),
        legal=chooser.legal if chooser else (),
        turn_ends=chooser.wake_at if chooser and chooser.legal and chooser.wake_at < math.inf else None,
        asked=state.seat if state and state.stage is Stage.PLAYING and state.game.turn is None else None,
        last_play=plays[-1] if plays else None,
        results=match.results,
        checks=match.checks,
        pause=_pause(session, now),
        benched=session.me is not None and session.me not in ledger.active,
        rematch=tuple(sorted(map(charter.seat_of, again))),
        addresses=session.addresses,
    )


def _seat(session: Session[Match], seat: int, now: float) -> SeatView:
    ledger, vigil = session.chain.ledger, session.vigil
    charter, state = ledger.game.charter, ledger.game.round
    owner = charter.owner_of(seat)
    runner = state.runner(seat) if state else charter.runners(ledger.active)[seat]
    stand_in = state is not None and state.gone == runner
    missing = owner is not None and vigil.missing(owner, now)
    waiting = missing and owner in ledger.active and ledger.due is not None and not session.standing.stall
    return SeatView(
        name=charter.names[seat],
        holder=Holder.STAND_IN if stand_in else Holder.PERSON if runner == owner else Holder.BOT,
        runner=charter.seat_of(runner),
        missing=missing,
        wait_until=vigil.wait_until(owner)
        if waiting and owner is not None and not vigil.gone(owner)
        else None,
        face_up=state.left_of(state.hands.get(seat, ())) if state and stand_in else (),
    )


def _pause(session: Session[Match], now: float) -> Pause | None:
    stall, seat_of = session.standing.stall, session.chain.ledger.game.charter.seat_of
    if stall is None:
        return None
    offer = session.ballot.to_rejoin()
    return Pause(
        Cause[stall.why.name],
        tuple(map(seat_of, stall.peers)),
        tuple(map(seat_of, session.ballot.voters(stall, now))),
        can_rejoin=offer is not None and session.me not in offer[1].active,
    )
