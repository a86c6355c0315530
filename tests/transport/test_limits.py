from net.transport.limits import GUESSES_BY_ALL, GUESSES_BY_ONE, Guesses


def admitted(guesses, hosts, now):
    return sum(guesses.admit(host, now) for host in hosts)


def test_one_guesser_is_slowed_and_leaves_room_for_others():
    guesses = Guesses()
    assert admitted(guesses, ["10.0.0.1"] * 500, 100) == GUESSES_BY_ONE[0]
    assert guesses.admit("10.0.0.2", 100)
    assert admitted(guesses, ["10.0.0.1"] * 500, 160) == 6


def test_many_addresses_share_one_limit():
    assert admitted(Guesses(), [f"10.0.0.{n}" for n in range(250)], 100) == GUESSES_BY_ALL[0]


def test_one_machine_is_one_source_in_any_spelling():
    assert admitted(Guesses(), [f"fd00::{n}" for n in range(99)], 100) == GUESSES_BY_ONE[0]
    assert admitted(Guesses(), ["10.0.0.1", "::ffff:10.0.0.1"] * 50, 100) == GUESSES_BY_ONE[0]


def test_right_answers_cost_nothing_and_earn_nothing():
    guesses = Guesses()
    for _ in range(100):
        assert guesses.admit("10.0.0.1", 100)
        guesses.forgive("10.0.0.1", 100)
    guesses.forgive("10.0.0.1", 100)
    assert admitted(guesses, ["10.0.0.1"] * 500, 100) == GUESSES_BY_ONE[0]
