"""The `sixes` command: reads the flags, runs one command, and turns each way of ending into an exit code.

Each command's module is imported only when it runs, so that none waits for what another needs.
"""

import argparse
import logging
import sys
from collections.abc import Sequence
from contextlib import suppress

from sixes_tui.cli import process
from sixes_tui.cli.context import Context, UsageError, settings_path
from sixes_tui.cli.logfile import start_log
from sixes_tui.cli.parser import asked_language, build_parser, parse
from sixes_tui.table.api.failures import Failure, Trouble
from sixes_tui.ui.console import CutOff, stop_on_signals
from sixes_tui.ui.language import set_language
from sixes_tui.ui.settings import SettingsFile

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    process.set_up()
    settings = SettingsFile(None if arguments[:1] == ["guest"] else settings_path())
    # Programs get the same words whoever runs them.
    set_language(asked_language(arguments) or ("en" if "--json" in arguments else settings.current.language))
    args = parse(arguments)
    context = Context(args, settings)
    try:
        start_log(args.log, args.command)
        return _run(args, context)
    except UsageError as error:
        args.usage_error(str(error))
    except Failure as failure:
        with suppress(CutOff):
            context.report(failure)
    except (CutOff, KeyboardInterrupt, BrokenPipeError):
        pass
    except Exception as error:
        logging.getLogger(__name__).exception("the command failed")
        with suppress(CutOff):
            context.report(Failure(Trouble.INTERNAL, type(error).__name__))
    return 1


def _run(args: argparse.Namespace, context: Context) -> int:
    if args.command == "arena":
        from sixes_tui.cli import arena, house

        return arena.run(args, house.chosen_rules(args, len(args.bots.split(",")) if args.bots else None))
    stop_on_signals()
    if args.command == "completion":
        import shtab

        context.console.say(shtab.complete(build_parser(), args.shell))
        return 0
    if args.command in ("verify", "history", "league", "forget", "replay", "rules"):
        from sixes_tui.cli import reports

        return reports.COMMANDS[args.command](args, context)
    if args.command == "review":
        from sixes_tui.cli.review import review

        return review(args, context)
    if args.command == "serve":
        from sixes_tui.cli.serve import serve

        return serve(args, context)
    from sixes_tui.cli import table_commands

    return table_commands.COMMANDS[args.command](args, context)
