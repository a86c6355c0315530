"""Which seat `sixes resume` goes back to, in a folder that several players may share."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass

from sixes_tui.cli.context import Context, Mode, launcher
from sixes_tui.cli.player import next_line
from sixes_tui.table.api.client import Client, Player, Progress, SavedGame
from sixes_tui.table.api.failures import Failure, Trouble
from sixes_tui.ui.language import _


@dataclass(frozen=True)
class SeatChoice:
    game: str | None
    name: str | None

    def resume(self, player: Player, progress: Progress | None) -> Client:
        try:
            return launcher().resume(player, self.game, progress, name=self.name)
        except Failure as failure:
            if failure.trouble is Trouble.NOTHING_TO_RESUME and self.name and _listed(self.game):
                from sixes_tui.ui.words.troubles import NoSeatOfThatName

                raise NoSeatOfThatName(self.name) from None
            raise


def chosen_seat(args: argparse.Namespace, context: Context, player: Player) -> SeatChoice | None:
    """None if the person was asked, and chose none."""
    person = context.console.interactive
    if args.name or context.mode is Mode.JSON or (args.auto and not person):
        return SeatChoice(args.game, args.name)
    seats = _listed(args.game)
    if not _in_doubt(seats, args.game, player.name if person else None):
        return SeatChoice(args.game, player.name if person else None)
    from sixes_tui.ui.plain.choosing import pick
    from sixes_tui.ui.plain.reports import saved_text

    def ask(question: str) -> str | None:
        # The console's own reader would go on to take the full screen's keys.
        context.console.say(question)
        return next_line() or None

    title = _("Which seat is yours? “sixes resume --name NAME” goes straight to it.")
    seat = pick(context.console, title, [(saved_text(seat), seat) for seat in seats], ask)
    return SeatChoice(seat.id, None) if seat else None


def _listed(game: str | None) -> list[SavedGame]:
    return [seat for seat in launcher().unfinished() if seat.id.startswith(game or "")]


def _in_doubt(seats: Sequence[SavedGame], asked_for: str | None, name: str | None) -> bool:
    """`name` is the one last used in the folder, so it may be another's. A script has none to go by."""
    if not seats:
        return False
    if seats[0].shared and seats[0].id != asked_for:
        return True
    return name is not None and any(seat.owner != name for seat in seats)
