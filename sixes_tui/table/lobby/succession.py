"""Who keeps a room when its keeper has gone."""

from dataclasses import replace

from sixes_tui.table.lobby.me import Me
from sixes_tui.table.lobby.messages import LobbyV2


def next_keeper(lobby: LobbyV2, me: Me) -> LobbyV2 | None:
    """The room under the first of the others who can keep it, if there is one. Each guest works this out
    alone. Two who see it differently come together again, since a keeper gives way to its seniors."""
    gone = lobby.keeper
    people = tuple(
        person for person in lobby.people if person.key != gone.key and person.key not in me.cheats
    )
    begun = lobby.games or lobby.game
    able = (person for person in people if not (person.watch or person.older) and (person.stays or begun))
    if (keeper := next(able, None)) is None:
        return None
    seniors = [senior for senior in (*lobby.seniors, gone) if senior.key not in (keeper.key, *me.cheats)]
    return replace(
        lobby,
        keeper=keeper,
        people=people,
        leader=keeper.key,
        door=None,
        web=None,
        standing=False,
        seniors=(*seniors[:1], *seniors[1:][-2:]),
    )


def sought_as_keepers(lobby: LobbyV2, me: Me) -> list[bytes]:
    """For a keeper that took over: those before it, and the earlier members of its last game. Such a member
    may have taken over too, while neither was on the list that the other saw last."""
    members = [member.key for member in me.game.members] if me.game and lobby.seniors else []
    earlier = members[: members.index(me.key)] if me.key in members else members
    keys = dict.fromkeys([*(senior.key for senior in lobby.seniors), *earlier])
    return [key for key in keys if key not in me.cheats]


def gives_way(ours: LobbyV2, theirs: LobbyV2, me: Me) -> bool:
    """Whether a keeper hands its room to another. Of two that meet, never both do."""
    other = theirs.keeper.key
    if all(senior.key != me.key for senior in theirs.seniors):
        return other in sought_as_keepers(ours, me)
    return any(senior.key == other for senior in ours.seniors) and other < me.key and other not in me.cheats
