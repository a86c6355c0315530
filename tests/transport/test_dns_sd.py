"""The packets of discovery, and what a browser remembers of them."""

import random

from net.transport import dns_sd
from net.transport.discovery import MAX_FIELDS, MAX_VALUE
from net.transport.dns_sd import MAX_REMEMBERED, REMEMBERED, Directory, Service

TABLE = Service(("10.66.0.1", "fd66::1"), 6640, {b"host": b"Ana"})


def hearing(*answers):
    directory = Directory()
    for packets in answers:
        for packet in packets:
            directory.hear(packet, 0)
    return directory


def test_a_table_is_remembered_for_a_while_or_until_it_says_goodbye():
    hello = dns_sd.answer("sixes-a", TABLE)
    assert hearing(hello).services(REMEMBERED - 0.1) == [TABLE]
    assert hearing(hello).services(REMEMBERED) == []
    assert hearing(dns_sd.answer("sixes-a", TABLE, lifetime=2**31 - 1)).services(REMEMBERED) == []
    assert hearing(hello, dns_sd.answer("sixes-a", TABLE, lifetime=0)).services(0) == []


def test_new_addresses_replace_the_old_ones_of_either_kind():
    moved = Service(("10.66.0.9",), 6640, TABLE.fields)
    assert hearing(dns_sd.answer("sixes-a", TABLE), dns_sd.answer("sixes-a", moved)).services(0) == [moved]


def test_a_table_that_takes_several_packets_is_put_together():
    wordy = Service(TABLE.hosts, 1, {b"%d" % n: b"x" * MAX_VALUE for n in range(MAX_FIELDS)})
    packets = dns_sd.answer("sixes-a", wordy)
    assert len(packets) > 1
    assert hearing(packets).services(0) == [wordy]


def test_endless_tables_take_bounded_room_and_push_out_none():
    others = (dns_sd.answer(f"sixes-{n}", Service(("10.66.0.7",), 7, {})) for n in range(2 * MAX_REMEMBERED))
    services = hearing(dns_sd.answer("sixes-a", TABLE), *others).services(0)
    assert len(services) == MAX_REMEMBERED
    assert TABLE in services


def test_only_a_question_is_answered():
    assert dns_sd.asks_for(dns_sd.question(None), "sixes-a")
    assert not dns_sd.asks_for(dns_sd.answer("sixes-b", TABLE)[0], "sixes-a")
    assert not dns_sd.asks_for(dns_sd.question("sixes-b").replace(b"_sixes", b"_other"), "sixes-a")


def test_damaged_packets_leave_a_browser_working():
    rng, directory = random.Random(15), Directory()
    packets = [*dns_sd.answer("sixes-a", TABLE), dns_sd.question("sixes-b")]
    for _ in range(5000):
        damaged = bytearray(rng.choice(packets))
        for _ in range(rng.randrange(4)):
            damaged[rng.randrange(len(damaged))] = rng.choice((0, 0xC0, 0xFF, rng.randrange(256)))
        packet = bytes(damaged[: rng.choice((None, rng.randrange(len(damaged))))])
        dns_sd.asks_for(packet, "sixes-a")
        directory.hear(packet, 0)
    assert directory.services(REMEMBERED) == []
    directory.hear(packets[0], REMEMBERED)
    assert directory.services(REMEMBERED) == [TABLE]
