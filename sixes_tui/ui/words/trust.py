"""How friends reach a table, what is checked there, and what still rests on trust."""

from sixes_tui.table.api.client import DEFAULT_PORT
from sixes_tui.table.api.views import Checks, Door, Holder, LobbyView, TableView
from sixes_tui.ui.language import _, ngettext


def join_line(address: str, password: bool = False) -> str:
    """What a friend types to join the table at `host:port`."""
    short = address.removesuffix(f":{DEFAULT_PORT}")
    if short.startswith("["):
        short = f'"{short}"'  # A shell takes bare brackets for a pattern.
    return f"sixes join {short}" + (" --password" if password else "")


def ssh_line(door: Door) -> str:
    """What a friend with nothing installed types."""
    host, _colon, port = door.address.rpartition(":")
    return f"ssh -p {port} {_('yourname')}@{host.strip('[]')}"


def guest_notice() -> str:
    return _("You are a guest over SSH: this machine holds your hand, so its owner could look at it.")


def checks_text(checks: Checks) -> list[str]:
    """What this computer has verified in this game, and what each proof means."""
    return [
        ngettext(
            "{n} shuffle: no card was added, lost or marked.",
            "{n} shuffles: no card was added, lost or marked.",
            checks.shuffles,
        ).format(n=checks.shuffles),
        ngettext(
            "{n} play: the card came from that player's hand.",
            "{n} plays: each card came from that player's hand.",
            checks.plays,
        ).format(n=checks.plays),
        ngettext(
            "{n} pass: the player really had no card that fitted.",
            "{n} passes: each player really had no card that fitted.",
            checks.passes,
        ).format(n=checks.passes),
        ngettext(
            "{n} round was dealt again afterwards, and gave the same hands.",
            "{n} rounds were dealt again afterwards, and gave the same hands.",
            checks.audits,
        ).format(n=checks.audits),
    ]


def trust_limits(view: LobbyView | TableView, *, guest: bool = False) -> list[str]:
    """What the proofs do not cover at this table, the most particular first."""
    if isinstance(view, LobbyView):
        peers, bots, door = len(view.names), len(view.names) < view.rules.players, view.door is not None
    else:
        peers, bots, door = view.peers, any(seat.holder is Holder.BOT for seat in view.seats), False
    alone = peers == 1 and isinstance(view, TableView)  # A lobby is there to be joined.
    limits = (
        (guest, guest_notice()),
        (door and not guest, _("Guests who come in by SSH trust the host's machine with their hands.")),
        (alone, _("This computer holds every hand. Each bot is shown only its own.")),
        (peers == 2, _("With two computers, each can work out which cards the other side holds in all.")),
        (bots and not alone, _("Each bot runs on a player's computer, which knows that bot's hand.")),
        (
            peers > 2,
            _(
                "If all the other players work together, they can see your hand and force one new deal "
                "a round. They cannot stack the deck."
            ),
        ),
        (peers > 2, _("If you are cut off for too long, your hand is opened and played face up.")),
        (
            not alone,
            _("Players can show each other their cards, and a host can pose as several players."),
        ),
        (not alone, _("A cheat cannot make a false move count, but can stop the table.")),
        (True, _("Nobody outside the project has audited the protocol.")),
    )
    return [limit for applies, limit in limits if applies]
