"""Tables on the LAN: what a host announces, and how others read it."""

import contextlib
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from net.log.wire import Schema, encode
from sixes_tui.rules import Rules
from sixes_tui.table.api.client import NearbyTable
from sixes_tui.table.api.text import MAX_NAME, clean
from sixes_tui.table.api.views import Holder, LobbyView, TableView, View
from sixes_tui.table.state.version1 import RulesV1
from sixes_tui.table.state.version2 import Named, NeedsNewer, Setting, from_named, to_named

if TYPE_CHECKING:
    from net.transport.discovery import Announcement, Announcer

_RULES_V1: Schema[RulesV1] = Schema(RulesV1)
_LATER_RULES: Schema[tuple[Setting, ...]] = Schema(Named)


class TableAnnouncer:
    """Keeps the announcement in step with the keeper's view."""

    def __init__(self, bind: str | None, name: str, *, password: bool) -> None:
        self._bind, self._name, self._password = bind, name, password
        self._announcer: Announcer | None = None
        self._info: Mapping[str, str] = {}

    def show(self, view: View, port: int) -> None:
        if isinstance(view, TableView) and view.room and not view.room.playing:
            view = view.room
        if isinstance(view, LobbyView):
            seated, rules = len(view.names), view.rules
        elif isinstance(view, TableView):
            people = sum(seat.holder is Holder.PERSON for seat in view.seats)
            seated, rules = people, view.game.rules
        else:
            return
        old = RulesV1.of(rules)  # So that version 1 lists the table too.
        info = {
            "host": self._name,
            "seated": str(seated),
            "rules": encode(old).hex(),
            "later": encode([rule for rule in to_named(rules) if rule not in to_named(old.read())]).hex(),
            "password": str(int(self._password)),
            "playing": str(int(isinstance(view, TableView))),
        }
        if self._announcer is None:
            from net.transport.discovery import Announcer

            self._announcer = Announcer(self._bind, port, info)
        elif info != self._info:
            self._announcer.update(info)
        self._info = info

    def close(self) -> None:
        if self._announcer:
            self._announcer.close()
            self._announcer = None


def browse(
    bind: str | None, listener: Callable[[tuple[NearbyTable, ...] | None], None]
) -> Callable[[], None]:
    from net.transport.discovery import Browser

    def report(found: "tuple[Announcement, ...] | None") -> None:
        listener(None if found is None else tuple(table for table in map(_read, found) if table))

    return Browser(bind, report).close


def _read(found: "Announcement") -> NearbyTable | None:
    info = found.info
    try:
        rules = _RULES_V1.decode(bytes.fromhex(info["rules"])).read()
        if "later" in info:
            named = (*to_named(rules), *_LATER_RULES.decode(bytes.fromhex(info["later"])))
            with contextlib.suppress(NeedsNewer):  # Joining it says that it needs a newer Sixes.
                rules = from_named(Rules, tuple(sorted(named, key=lambda rule: rule.name)))
        seated = min(max(int(info["seated"]), 0), rules.players)
        flags = info["password"] == "1", info["playing"] == "1"
        return NearbyTable(clean(info["host"], MAX_NAME), ",".join(found.addresses), seated, rules, *flags)
    except (KeyError, ValueError):
        return None
