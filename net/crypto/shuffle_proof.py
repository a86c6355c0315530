"""A proof that `Y[i] = k·X[π(i)]` for some permutation `π` and the `k` with `K = k·G`.

It is Bayer and Groth's argument (Efficient Zero-Knowledge Argument for Correctness of a Shuffle, 2012) with
the deck as one row, and multiplication by `k` in place of re-encryption. protocol.md has the same symbols,
and says where it departs from the paper and why that is sound.

Commitments are `com(v; r) = r·G + Σ v[i]·X[i]`: the input deck is the commitment key, which saves a verifier
a third of its work. So the caller must know that nobody knows a relation among `G` and `X`. That is true of
points hashed to the curve, and stays true through every proved shuffle of them.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from net.crypto import group
from net.crypto.errors import Refused
from net.crypto.group import ORDER, G, Point, random_scalar, read_scalar, write_scalar
from net.crypto.hashing import digest


@dataclass(frozen=True)
class ShuffleProof:
    """Capitals are points. The rest are scalars, each `e` times the secret of that name plus its mask."""

    A: bytes
    B: bytes
    D: bytes
    S: bytes
    T: bytes
    E: bytes
    F: bytes
    m: tuple[bytes, ...]
    q: tuple[bytes, ...]
    r: bytes
    t: bytes
    k: bytes


def prove(context: bytes, k: int, π: Sequence[int], X: Sequence[Point], Y: Sequence[Point]) -> ShuffleProof:
    N = len(X)
    rA, rB, rD, rS, t, f = _random_scalars(6)

    # Fix the permutation, and only then learn the powers of x and put them in its order.
    A = _commit_to_ranks(π, rA, X)
    statement = digest("shuffle statement", context, group.multiply(k, G), *X, *Y, A)
    powers = _powers(statement, N)
    B = _commit([powers[j] for j in π], rB, X)

    # y·A + B − z·ΣX commits to m. It is u in the order that A fixed if m and u have the same product.
    y, _, u = _weights(statement, B, powers)
    m = [u[j] for j in π]
    q = _running_products(m)
    d = _random_scalars(N)
    δ = [d[0], *_random_scalars(N - 2), 0]
    D = _commit(d, rD, X)
    S = _commit([-δ[i] * d[i + 1] for i in range(N - 1)], rS, X)
    T = _commit([δ[i + 1] - m[i + 1] * δ[i] - q[i] * d[i + 1] for i in range(N - 1)], t, X)

    # Σ m[i]·Y[i] = k·Σ u[j]·X[j], so E = Σ d[i]·Y[i] − f·Σ u[j]·X[j] is a sum over Y alone.
    f_over_k = f * group.invert(k)
    E = group.combine([d[i] - f_over_k * m[i] for i in range(N)], Y)
    F = group.multiply(f, G)

    e = _challenge(statement, B, D, S, T, E, F)

    def answer(secret: int, mask: int) -> bytes:
        return write_scalar(e * secret + mask)

    return ShuffleProof(
        *(A, B, D, S, T, E, F),
        m=tuple(map(answer, m, d)),
        q=tuple(map(answer, q[1:-1], δ[1:-1])),
        r=answer(y * rA + rB, rD),
        t=answer(t, rS),
        k=answer(k, f),
    )


def verify(context: bytes, K: Point, X: Sequence[Point], Y: Sequence[Point], proof: ShuffleProof) -> None:
    """Raise `Refused` unless the proof holds and all of `Y` are good points."""
    N = len(X)
    group.check_length(Y, N, "cards in the shuffled deck")
    group.check_length(proof.m, N, "scalars in the proof's m")
    group.check_length(proof.q, N - 2, "scalars in the proof's q")
    A, B, D, S, T, E, F = proof.A, proof.B, proof.D, proof.S, proof.T, proof.E, proof.F
    m = [read_scalar(each) for each in proof.m]
    r, t, k = map(read_scalar, (proof.r, proof.t, proof.k))

    statement = digest("shuffle statement", context, K, *X, *Y, A)
    y, z, u = _weights(statement, B, _powers(statement, N))
    e = _challenge(statement, B, D, S, T, E, F)

    # The two ends of the running product are not the prover's to choose.
    q = [m[0], *map(read_scalar, proof.q), e * _running_products(u)[-1]]
    steps = [e * q[i + 1] - q[i] * m[i + 1] for i in range(N - 1)]

    # Every received point is in an equation, so multiplying it checks it.
    equations = group.Equations()
    equations.require([(e * y, A), (e, B), (1, D)], _terms([each + e * z for each in m], r, X))
    equations.require([(e, T), (1, S)], _terms(steps, t, X))
    equations.require(zip(m, Y, strict=True), [(1, E), *((k * u[j], X[j]) for j in range(N))])
    equations.require([(k, G)], [(e, K), (1, F)])
    if not equations.hold():
        raise Refused("the proof of the shuffle does not hold")


def _powers(statement: bytes, N: int) -> list[int]:
    """`x^1` to `x^N`."""
    return _running_products([group.hash_to_scalar("shuffle x", statement)] * N)


def _weights(statement: bytes, B: Point, powers: Sequence[int]) -> tuple[int, int, list[int]]:
    """`y`, `z` and `u`."""
    y = group.hash_to_scalar("shuffle y", statement, B)
    z = group.hash_to_scalar("shuffle z", statement, B)
    return y, z, [(y * rank + power - z) % ORDER for rank, power in enumerate(powers, start=1)]


def _challenge(statement: bytes, *points: Point) -> int:
    return group.hash_to_scalar("shuffle e", statement, *points)


def _terms(v: Sequence[int], r: int, X: Sequence[Point]) -> list[tuple[int, Point]]:
    """The terms of `com(v; r)`."""
    return [(r, G), *zip(v, X[: len(v)], strict=True)]


def _commit(v: Sequence[int], r: int, X: Sequence[Point]) -> Point:
    return group.combine([r, *v], [G, *X[: len(v)]])


def _commit_to_ranks(π: Sequence[int], r: int, X: Sequence[Point]) -> Point:
    """`com(π + 1; r)` by additions, each a sixth of the cost of a multiplication: taken from the highest rank
    down, `X[i]` is in `π(i) + 1` of the running sums."""
    descending = (X[i] for i in sorted(range(len(X)), key=π.__getitem__, reverse=True))
    return group.total([group.multiply(r, G), *accumulate(descending, group.add)])


def _running_products(scalars: Iterable[int]) -> list[int]:
    return list(accumulate(scalars, lambda product, scalar: product * scalar % ORDER))


def _random_scalars(count: int) -> list[int]:
    return [random_scalar() for _ in range(count)]
