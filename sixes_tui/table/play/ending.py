"""What a log says of how its game ended, and of whom that binds."""

from net.session.chain import Chain
from sixes_tui.table.api.events import GameEnded
from sixes_tui.table.state.game_state import GameState


def ending_of(chain: Chain[GameState]) -> GameEnded:
    """For an unfinished log too, as far as it goes. It then has no winners."""
    ledger = chain.ledger
    game, setup = ledger.game_state.game, ledger.game_state.setup
    # A first entry or a `carry` may name anyone. It binds a peer only once that peer has accepted it.
    accepting = ledger.waiting if ledger.dropping is None else ()
    signers = tuple(sorted(setup.seat_of(peer) for peer in ledger.active if peer not in accepting))
    carried_on = ledger.game_state.carried_on
    return GameEnded(
        winners=game.winners if ledger.due is None else (),
        chips=game.chips,
        head=ledger.head.hex(),
        signers=signers,
        carried_on=carried_on,
        alone=carried_on and len(ledger.active) == 1 < len(ledger.members),
    )
