"""The cryptography of a five-seat deal with escrow: CPU for each peer, and bytes.

Each of five peers keeps its own `Deal`, makes its own messages, checks the other four's, opens its escrow
shares and reads its hand. The unit is the CPU time of one PyNaCl `crypto_scalarmult_ed25519_noclamp`, timed
between the deal's turns so that both meet the same load. A figure is the median over the deals; the deal's is
that of the peer with the highest median. Signatures and the log are not included.
"""

import secrets
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from nacl.bindings import crypto_scalarmult_ed25519_noclamp

from net.crypto import group
from net.crypto.identity import Identity
from net.deck.deal import Deal, Step, Terms
from net.deck.secret import SeatSecret
from net.log import wire

DEALS = 9
SEATS = range(5)
MOST_MULTIPLICATIONS = 2000
AIM = 1200
MOST_BYTES = 46_000


class Meter:
    """CPU seconds by name, and the unit that was timed among them."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self._units: list[float] = []

    @contextmanager
    def charge(self, *names: str) -> Iterator[None]:
        start = time.process_time()
        yield
        spent = time.process_time() - start
        for name in names:
            self.seconds[name] += spent

    def time_the_unit(self, times: int = 100) -> None:
        scalar = group.write_scalar(group.random_scalar())
        point = group.multiply(group.random_scalar(), group.G)
        start = time.process_time()
        for _ in range(times):
            crypto_scalarmult_ed25519_noclamp(scalar, point)
        self._units.append((time.process_time() - start) / times)

    @property
    def unit(self) -> float:
        return statistics.fmean(self._units)


def one_deal() -> tuple[Meter, int]:
    meter, size = Meter(), 0
    peers = [Identity.fresh() for _ in SEATS]
    owners = tuple((position + 1) % len(SEATS) for position in range(40))
    box_keys = tuple(peer.box_key for peer in peers)
    terms = Terms(secrets.token_bytes(32), 0, 0, tuple(SEATS), owners, tuple(SEATS), box_keys)
    seats, deals = [], []
    for peer in SEATS:
        with meter.charge(f"peer {peer}"):
            seats.append(SeatSecret(terms, peer, secrets.token_bytes(32)))
            deals.append(Deal.begin(terms))

    while (step := deals[0].step) is not Step.DONE:
        meter.time_the_unit()
        writer, name = deals[0].seat, step.name.lower()
        with meter.charge(f"peer {writer}", f"make {name}"):
            secret = seats[writer]
            message = secret.commit() if step is Step.COMMIT else getattr(secret, name)(deals[writer])
        size += len(wire.encode(message))
        for peer in SEATS:
            with meter.charge(f"peer {peer}", f"check {name}"):
                deals[peer] = getattr(deals[peer], f"with_{name}")(message, own=peer == writer)
                if step is Step.COMMIT and peer != writer:
                    assert deals[peer].open_share(writer, peer, peers[peer].box)

    hands = []
    for peer in SEATS:
        with meter.charge(f"peer {peer}"):
            hands.append(seats[peer].hand(deals[peer]))
    for seat in SEATS:
        play(meter, deals[seat], seats[seat], hands[seat][0], hands[seat - 1])
    return meter, size


def play(meter: Meter, deal: Deal, secret: SeatSecret, held: int, lacked: tuple[int, ...]) -> None:
    with meter.charge("make show"):
        show = secret.show(deal, held)
    with meter.charge("check show"):
        deal.check_show(secret.seat, held, show)
    with meter.charge("make denial"):
        denial = secret.deny(deal, lacked)
    with meter.charge("check denial"):
        deal.check_denial(secret.seat, lacked, denial)
    with meter.charge("check seed"):
        deal.check_seed(secret.seat, secret.seed)


def run() -> bool:
    meters, sizes = zip(*(one_deal() for _ in range(DEALS)), strict=True)

    def cost(name: str, times: int = 1) -> float:
        return statistics.median(meter.seconds[name] / meter.unit for meter in meters) / times

    unit = statistics.median(meter.unit for meter in meters)
    most, size = max(cost(f"peer {peer}") for peer in SEATS), max(sizes)
    print(f"one multiplication: {unit * 1e6:.0f} µs")
    print(
        f"a deal, for each peer: {most:,.0f} multiplications, {most * unit * 1e3:.0f} ms"
        f" (at most {MOST_MULTIPLICATIONS:,}; aim {AIM:,})"
    )
    print(f"a deal's messages: {size:,} bytes (at most {MOST_BYTES:,})")
    for name, checks in (("commit", 20), ("shuffle", 20), ("unlock", 20), ("show", 5), ("denial", 5)):
        making, checking = cost(f"make {name}", 5), cost(f"check {name}", checks)
        print(f"  one {name}: {making:.0f} to make, {checking:.0f} to check")
    print(f"  one revealed seed: {cost('check seed', 5):.0f} to check")
    return most <= MOST_MULTIPLICATIONS and size <= MOST_BYTES
