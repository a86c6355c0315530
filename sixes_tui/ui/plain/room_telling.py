"""A room as sentences: how to get in, the rules, who is there and ready, and the evening's tally."""

from collections.abc import Iterator

from sixes_tui.table.api.views import LobbyView
from sixes_tui.ui import words
from sixes_tui.ui.language import _


def ways_in(old: LobbyView | None, new: LobbyView) -> Iterator[str]:
    if new.addresses and (old is None or old.addresses != new.addresses):
        yield _("Friends join with: {line}").format(line=words.join_line(new.addresses[0], new.password))
        if new.addresses[1:]:
            yield _("Other addresses: {addresses}").format(addresses=", ".join(new.addresses[1:]))
    if new.door and (old is None or old.door != new.door):
        yield _("With nothing installed: {line}").format(line=words.ssh_line(new.door))
        yield _("The SSH fingerprint is {fingerprint}").format(fingerprint=new.door.fingerprint)
    if new.web and (old is None or old.web != new.web):
        yield _("In a browser: {url}").format(url=new.web)


def new_rules(old: LobbyView | None, new: LobbyView) -> Iterator[str]:
    if old is None or (old.rules, old.options) != (new.rules, new.options):
        summary = f"{words.rules_summary(new.rules)}; {words.options_summary(new.options)}"
        yield _("The rules at this table: {summary}.").format(summary=summary)
