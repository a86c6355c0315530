"""A room's people as lines: who is seated, who queues, whom the next game waits for, and the tally."""

from collections.abc import Iterable

from sixes_tui.table.api.views import LobbyView
from sixes_tui.ui.app.kit.text import Line, Span, cut, pad, width, wrap
from sixes_tui.ui.language import _, ngettext
from sixes_tui.ui.words import listing


def others(view: LobbyView) -> list[str]:
    return [name for name in (*view.names, *view.queue) if name != view.your_name]


def awaited(view: LobbyView) -> list[str]:
    """The others who have a seat in the next game and have not asked for it."""
    return [name for name in view.names if name in view.unready and name != view.your_name]


def may_ask(view: LobbyView) -> bool:
    """Whether to offer `r`. Newcomers are ready from the start, but one of them must ask for a game if the
    leader is not there to start it."""
    leaderless = view.games > 0 and view.you is not None and view.leader_name in view.away
    return view.your_name in view.unready or (leaderless and not awaited(view))


def empty_seats(view: LobbyView) -> str:
    empty = view.rules.players - len(view.names)
    if not empty:
        return _("Every seat is taken.")
    return ngettext("A bot takes the empty seat.", "Bots take the {n} empty seats.", empty).format(n=empty)


def your_place(view: LobbyView) -> str:
    """What the next game holds for you, if you want a seat in it."""
    if view.your_name in view.away:
        return _("You are sitting out. Any key brings you back.")
    if view.your_turn is not None:
        ahead = [name for name in view.queue[: view.your_turn] if name not in view.away]
        return _("The next game is full. You are number {n} in the queue.").format(n=len(ahead) + 1)
    return "" if view.you is None else _("You play in the next game.")


def waiting_for(view: LobbyView) -> str:
    """What holds the next game up."""
    if names := awaited(view):
        return _("Not ready: {names}.").format(names=listing(names))
    if may_ask(view):
        return _("The others are ready.") if view.you is not None and len(view.names) > 1 else ""
    if view.you_lead:
        return ""
    if view.leader_name is None:
        return _("Waiting for players.")
    return _("Waiting for {name} to start the game.").format(name=view.leader_name)


def seated_lines(view: LobbyView, room: int) -> list[Line]:
    seats = view.rules.players
    count = _("{n} of {seats}").format(n=len(view.names), seats=seats)
    if view.watchers:
        count += " · " + ngettext("{n} watcher", "{n} watchers", view.watchers).format(n=view.watchers)
    across = min(room // 2, 40) if room >= 40 else room
    down = seats if across == room else -(-seats // 2)
    rows = [
        [span for at in range(row, seats, down) for span in _seat(view, at, across)] for row in range(down)
    ]
    title = _("Next game") if view.playing else _("Seated")
    queue = [name for name in view.queue if name not in view.away]
    return [
        [(title + "  ", "accent"), (count, "muted")],
        *rows,
        *_flow(_("Queue"), (_named(view, name) for name in queue), room),
        *_flow(_("Sitting out"), (_named(view, name) for name in view.away), room),
    ]


def tally_lines(view: LobbyView, room: int) -> list[Line]:
    """Wins, and out of how many once anyone has missed a game."""
    uneven = any(row.games < view.games for row in view.tally)
    title = ngettext("Wins after {n} game", "Wins after {n} games", view.games).format(n=view.games)
    scores = (
        [
            (row.name, "strong" if row.name == view.your_name else ""),
            (f" {row.wins}", "chip"),
            (f"/{row.games}" * uneven, "muted"),
        ]
        for row in view.tally
    )
    return _flow(title, scores, room)


def _tags(view: LobbyView, name: str) -> list[str]:
    """The least needed first."""
    tags = (
        (name == view.leader_name, _("leader") if view.seatless_keeper else _("host")),
        (name == view.your_name, _("you")),
        (_holds_back(view, name), _("not ready")),
    )
    return [tag for applies, tag in tags if applies]


def _holds_back(view: LobbyView, name: str) -> bool:
    return name in view.unready and name not in view.away and not view.playing


def _bracketed(tags: list[str]) -> str:
    return f" ({', '.join(tags)})" if tags else ""


def _named(view: LobbyView, name: str) -> Line:
    return [(name, "strong"), (_bracketed(_tags(view, name)), "muted")]


def _seat(view: LobbyView, at: int, across: int) -> Line:
    if at >= len(view.names):
        return [("· ", "faint"), (pad(_("empty"), across - 2), "muted")]
    name = view.names[at]
    mark, tags = ("○ ", "bad") if _holds_back(view, name) else ("• ", "good"), _tags(view, name)
    while tags and width(cut(name, 6 if len(tags) == 1 else across) + _bracketed(tags)) + 3 > across:
        del tags[0]
    tag = _bracketed(tags)
    name = cut(name, across - 3 - width(tag))
    return [mark, (name, "strong"), (pad(tag, across - 2 - width(name)), "muted")]


def _flow(title: str, items: Iterable[Line], room: int) -> list[Line]:
    """A title and its items, none of which is broken if it fits on a line. Nothing if there are none."""
    rows: list[list[Span]] = []
    for item in items:
        gap = (" · ", "faint") if rows else ("  ", "")
        rows = rows or [[(title, "accent")]]
        if width([*rows[-1], gap, *item]) <= room:
            rows[-1] += [gap, *item]
        else:
            rows += map(list, wrap(item, room))
    return list(rows)
