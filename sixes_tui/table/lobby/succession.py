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
