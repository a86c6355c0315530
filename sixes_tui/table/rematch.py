"""Another game among those who ask for one, over the links that they already have."""

from dataclasses import replace

from net.session.chain import Chain
from net.session.contents import Found
from sixes_tui.table.match import Match
from sixes_tui.table.sitting import Sitting


def rematch_to_found(sitting: Sitting, now: float) -> Found | None:
    """The new first entry's content, if everyone still here has asked and we come first among them."""
    session, members = sitting.session, sitting.chain.ledger.members
    pledges = {}
    for peer in range(len(members)):
        if session.vigil.missing(peer, now) or peer in session.vigil.cheats:
            continue
        presence = session.roll.latest.get(peer)
        pledge = session.again if peer == session.me else presence.again if presence else None
        if pledge is None:
            return None
        pledges[peer] = pledge
    if min(pledges, default=-1) != session.me:
        return None
    charter = replace(sitting.charter, people=tuple(sitting.charter.people[peer] for peer in pledges))
    return charter.found(tuple(replace(members[peer], pledge=pledge) for peer, pledge in pledges.items()))


def is_rematch(sitting: Sitting, chain: Chain[Match]) -> bool:
    """Whether a new game has the old one's rules and options, and nobody new."""
    old, new = sitting.charter, chain.ledger.game.charter
    before = set(zip(old.people, (member.key for member in sitting.chain.ledger.members), strict=True))
    after = set(zip(new.people, (member.key for member in chain.ledger.members), strict=True))
    return after <= before and (new.rules, new.options) == (old.rules, old.options)
