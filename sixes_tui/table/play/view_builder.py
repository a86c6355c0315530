"""Builds one person's view of a table from the session."""

import math

from net.session.session import Session
from sixes_tui.table.api.views import Cause, Holder, Pause, SeatStatus, Stage, TableView
from sixes_tui.table.play.hands import Hands
from sixes_tui.table.play.turns import Turns
from sixes_tui.table.state.game_state import GameState
from sixes_tui.table.state.table_code import in_words


def table_view(
    session: Session[GameState], hands: Hands | None, turns: Turns | None, now: float
) -> TableView:
    ledger = session.chain.ledger
    game_state, setup, state = ledger.game_state, ledger.game_state.setup, ledger.game_state.round
    you = None if session.me is None else setup.seat_of(session.me)
    plays = [(seat, card) for seat, card in state.history if card is not None] if state else []
    again = {
        peer for peer, presence in session.roster.latest.items() if presence.again and not presence.leaving
    }
    if session.again and session.me is not None:
        again.add(session.me)
    return TableView(
        stage=state.stage if state else Stage.OVER if ledger.due is None else Stage.DEALING,
        game=game_state.game,
        options=setup.options,
        seats=tuple(_seat(session, seat, now) for seat in range(setup.rules.players)),
        you=you,
        code=in_words(ledger.code) if ledger.code else None,
        peers=len(ledger.active),
        hand=hands.held(state, you) if hands and state and you is not None else (),
        legal=turns.legal if turns else (),
        turn_ends=turns.wake_at if turns and turns.legal and turns.wake_at < math.inf else None,
        asked=state.seat if state and state.stage is Stage.PLAYING and state.game.turn is None else None,
        last_play=plays[-1] if plays else None,
        results=game_state.results,
        checks=game_state.checks,
        pause=_pause(session, now),
        benched=session.me is not None and session.me not in ledger.active,
        rematch=tuple(sorted(map(setup.seat_of, again))),
        addresses=session.addresses,
    )


def _seat(session: Session[GameState], seat: int, now: float) -> SeatStatus:
    ledger, timeouts = session.chain.ledger, session.timeouts
    setup, state = ledger.game_state.setup, ledger.game_state.round
    owner = setup.owner_of(seat)
    runner = state.runner(seat) if state else setup.runners(ledger.active)[seat]
    stand_in = state is not None and state.gone == runner
    missing = owner is not None and timeouts.missing(owner, now)
    waiting = missing and owner in ledger.active and ledger.due is not None and not session.judgement.stall
    return SeatStatus(
        name=setup.names[seat],
        holder=Holder.STAND_IN if stand_in else Holder.PERSON if runner == owner else Holder.BOT,
        runner=setup.seat_of(runner),
        missing=missing,
        wait_until=timeouts.wait_until(owner)
        if waiting and owner is not None and not timeouts.gone(owner)
        else None,
        face_up=state.left_of(state.hands.get(seat, ())) if state and stand_in else (),
    )


def _pause(session: Session[GameState], now: float) -> Pause | None:
    stall, seat_of = session.judgement.stall, session.chain.ledger.game_state.setup.seat_of
    if stall is None:
        return None
    offer = session.ballot.to_rejoin()
    return Pause(
        Cause[stall.why.name],
        tuple(map(seat_of, stall.peers)),
        tuple(map(seat_of, session.ballot.voters(stall, now))),
        can_rejoin=offer is not None and session.me not in offer[1].active,
    )
