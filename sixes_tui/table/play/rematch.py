"""Another game among those who ask for one, over the links that they already have."""

from dataclasses import replace

from net.session.chain import Chain
from net.session.contents import Found
from sixes_tui.table.play.live_game import LiveGame
from sixes_tui.table.state.game_state import GameState


def rematch_to_found(live: LiveGame, now: float) -> Found | None:
    """The new first entry's content, if everyone still here has asked and we come first among them."""
    session, members = live.session, live.chain.ledger.members
    pledges = {}
    for peer in range(len(members)):
        if session.timeouts.missing(peer, now) or peer in session.timeouts.cheats:
            continue
        presence = session.roster.latest.get(peer)
        pledge = session.again if peer == session.me else presence.again if presence else None
        if pledge is None:
            return None
        pledges[peer] = pledge
    if min(pledges, default=-1) != session.me:
        return None
    setup = replace(live.setup, people=tuple(live.setup.people[peer] for peer in pledges))
    return setup.found(tuple(replace(members[peer], pledge=pledge) for peer, pledge in pledges.items()))


def is_rematch(live: LiveGame, chain: Chain[GameState]) -> bool:
    """Whether a new game has the old one's rules and options, and nobody new."""
    old, new = live.setup, chain.ledger.game_state.setup
    before = set(zip(old.people, (member.key for member in live.chain.ledger.members), strict=True))
    after = set(zip(new.people, (member.key for member in chain.ledger.members), strict=True))
    return after <= before and (new.rules, new.options) == (old.rules, old.options)
