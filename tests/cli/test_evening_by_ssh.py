"""One evening between real processes: a host at a terminal, two programs, and a latecomer on OpenSSH."""

import re

from tests.support.openssh import client_options, eventually, free_port, new_key
from tests.support.terminal import Terminal, sixes

TALLY = re.compile(r"The tally after 2 games: (.*?)\.\r")


class Person(Terminal):
    """Someone in plain mode."""

    def __init__(self, command):
        super().__init__(command, env={"TERM": "dumb"}, size=(200, 50))
        self._answered = 0

    @property
    def said(self):
        return self.output.decode(errors="replace")

    def hears(self, text):
        try:
            eventually(lambda: text in self.said, timeout=120)
        except AssertionError:
            raise AssertionError(f"never heard {text!r} in:\n{self.said[-3000:]}") from None

    def take_turn(self):
        if self.said.count("Your turn") > self._answered:
            self._answered += 1
            self.send("1\r")


def test_a_latecomer_a_break_new_rules_and_a_host_who_leaves(players, tmp_path):
    def play_game(number, *people):
        def over():
            for person in people:
                person.take_turn()
            for turn in bea.all("turn")[len(answered) :]:
                answered.append(turn)
                bea.tell(turn["legal"][0])
            return len(bea.all("game_end")) == len(cris.all("game_end")) == number

        eventually(over, timeout=120)

    def join(name, *arguments):
        home = {"SIXES_HOME": str(tmp_path / name)}
        return players.run("join", address, "--name", name, "--games", 0, *arguments, env=home)

    def room_after(player, games):
        return eventually(lambda: [room for room in player.all("lobby") if room["games"] == games])[-1]

    port, answered = free_port(), []
    table = ("--port", 0, "--ssh", port, "--players", 4, "--rounds", 1, "--turn-clock", 0, "--bots", "easy")
    ssh = ["ssh", *client_options(tmp_path, port, new_key(tmp_path / "key")), "Dani@127.0.0.1"]
    with Person(sixes("host", "--name", "Ana", "--pace", 0, "--start-at", 3, *table)) as ana:
        address = ana.wait_for(re.compile(r"sixes join (\S+:\d+)"))[1]
        bea, cris = join("Bea"), join("Cris", "--auto", "easy")
        seat = bea.next("start")["seat"]
        bea.tell("sit out")
        assert bea.next("away")["seat"] == cris.next("away")["seat"] == seat
        ana.hears("Your turn")  # The game now waits for her.
        answered += bea.all("turn")

        with Person(ssh) as dani:
            ana.hears("Dani")
            dani.hears("The deal is verified")
            dani.send("say sorry I am late\rpace instant\r")
            assert bea.next("chat")["name"] == "Dani"
            bea.tell("sit in")
            assert cris.next("here")["seat"] == seat
            play_game(1, ana)
            assert answered, "Bea never played for herself again"

            ana.hears("Type rematch or quit")
            ana.send("set chips 15\r")
            dani.hears("15 chips")
            ana.send("quit\r")
            ana.hears("Type keep open")
            ana.send("keep open\r")
            dani.send("rematch\r")
            play_game(2, dani)

            second = cris.all("start")[-1]
            assert {"Bea", "Cris", "Dani"} < set(second["names"])
            assert "Ana" not in second["names"]
            assert second["rules"]["chips"] == 15
            assert bea.all("game_end") == cris.all("game_end")

            wins = dict.fromkeys(("Ana", "Bea", "Cris", "Dani"), 0)
            for start, end in zip(cris.all("start"), cris.all("game_end"), strict=True):
                for name in wins.keys() & {start["names"][winner] for winner in end["winners"]}:
                    wins[name] += 1
            tally = room_after(cris, 2)["tally"]
            games = {"Ana": 1, "Bea": 2, "Cris": 2, "Dani": 1}
            assert {row["name"]: (row["wins"], row["games"]) for row in tally} == {
                name: (wins[name], games[name]) for name in games
            }
            assert room_after(bea, 2)["tally"] == tally
            told = "; ".join(f"{row['name']} won {row['wins']} of {row['games']}" for row in tally)
            for person in (ana, dani):
                assert eventually(lambda person=person: TALLY.search(person.said))[1] == told
