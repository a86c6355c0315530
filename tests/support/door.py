"""A real host with its SSH door open, and guests who play through it by keyboard."""

import os
import re

from tests.support.openssh import client_options, eventually, processes_with
from tests.support.terminal import Terminal

ONE_ROUND = ("--rounds", 1, "--turn-clock", 0, "--grace", 200, "--name", "Host")
CARD_IN_HAND = re.compile(r"[│║](\w)([♦♥♠♣])   [│║]")
SUITS = dict(zip("♦♥♠♣", "DHSC", strict=True))


def hand_on(screen):
    """The eight cards that a screen shows before its player has moved."""
    return screen.wait_for(
        lambda text: (
            len(cards := {rank + SUITS[suit] for rank, suit in CARD_IN_HAND.findall(text)}) == 8 and cards
        )
    )


def play_the_round(host, screens):
    """Press 1 wherever it is someone's turn, and check that each screen held that seat's own hand."""
    hands = {name: hand_on(screen) for name, screen in screens.items()}
    answered = 0

    def move():
        nonlocal answered
        for turn in host.all("turn")[answered:]:
            host.tell(turn["legal"][0])
            answered += 1
        for screen in screens.values():
            if "Your turn" in screen.text:
                screen.send("1")
        return host.all("round_end")

    result = eventually(move, 150)[0]
    names = host.all("start")[0]["names"]
    assert hands == {name: set(result["hands"][names.index(name)]) for name in screens}
    assert not host.all("left")
    for name, screen in screens.items():
        winner = names[result["winner"]]
        screen.wait_for(re.compile("You win" if winner == name else f"{winner} wins"))


class HostedDoor:
    def __init__(self, stack, players, folder, *arguments, command=("host", "--port", 0, *ONE_ROUND), **how):
        self.host = players.run(*command, "--ssh", 0, *arguments, **how)
        listening = self.host.next("listening")
        self.port, self.fingerprint = listening["ssh"].rpartition(":")[2], listening["fingerprint"]
        self._stack, self._folder = stack, folder

    def enter(self, name, key=None, *options, **how):
        command = ["ssh", *client_options(self._folder, self.port, key), *options, "-l", name, "127.0.0.1"]
        return self._stack.enter_context(Terminal(command, **how))

    def games(self):
        return processes_with(f"SIXES_HOME={os.environ['SIXES_HOME']}/ssh/guests/")
