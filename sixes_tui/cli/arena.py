"""`sixes arena`: bots against bots on the bare rules."""

import argparse

from sixes_tui.rules import Rules


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--bots", metavar="A,B,...", help="one bot a seat: easy, normal, hard or module:Class"
    )
    parser.add_argument("--games", type=int, default=1000, metavar="N")
    parser.add_argument("--seed", type=int, default=1, metavar="N")
    parser.add_argument("--jobs", type=int, metavar="N")


def run(args: argparse.Namespace, rules: Rules) -> int:
    raise NotImplementedError
