"""A proof that `Y[i] = k·X[π(i)]` for some permutation `π` and the `k` with `K = k·G`.

It is Bayer and Groth's argument (Efficient Zero-Knowledge Argument for Correctness of a Shuffle, 2012) with
the deck as one row, and multiplication by `k` in place of re-encryption. protocol.md has the same symbols.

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
    """Capitals are points. The rest are scalars, each `e` times a secret plus that secret's mask."""

    A: bytes
    B: bytes
    D: bytes
    S: bytes
    T: bytes
    W: bytes
    E: bytes
    F: bytes
    m: tuple[bytes, ...]
    q: tuple[bytes, ...]
    b: tuple[bytes, ...]
    rM: bytes
    rT: bytes
    rB: bytes
    k: bytes


def prove(context: bytes, k: int, π: Sequence[int], X: Sequence[Point], Y: Sequence[Point]) -> ShuffleProof:
    N = len(X)
    rA, rB, rD, rS, rT, rW, f = _random_scalars(7)

    # Fix the permutation, and only then learn the weights x^j and put them in its order.
    a = [j + 1 for j in π]
    A = _commit_to_ranks(a, rA, X)
    first = digest("shuffle statement", context, group.multiply(k, G), *X, *Y, A)
    powers = _powers(first, N)
    b = [powers[j] for j in π]
    B = _commit(b, rB, X)
    y, z = _mixers(first, B)

    # The pairs (a, b) are the pairs (j, x^j) in some order if the m multiply to the same product.
    m = [y * a[i] + b[i] - z for i in range(N)]
    q = _running_products(m)
    d = _random_scalars(N)
    δ = [d[0], *_random_scalars(N - 2), 0]
    D = _commit(d, rD, X)
    S = _commit([-δ[i] * d[i + 1] for i in range(N - 1)], rS, X)
    T = _commit([δ[i + 1] - m[i + 1] * δ[i] - q[i] * d[i + 1] for i in range(N - 1)], rT, X)

    # The same b make Σ b[i]·Y[i] = k·Σ x^j·X[j]. So E = Σ w[i]·Y[i] − f·Σ x^j·X[j] is a sum over Y alone.
    w = _random_scalars(N)
    W = _commit(w, rW, X)
    f_over_k = f * group.invert(k)
    E = group.combine([w[i] - f_over_k * b[i] for i in range(N)], Y)
    F = group.multiply(f, G)

    e = _challenge(first, B, D, S, T, W, E, F)

    def answer(secret: int, mask: int) -> bytes:
        return write_scalar(e * secret + mask)

    return ShuffleProof(
        *(A, B, D, S, T, W, E, F),
        m=tuple(map(answer, m, d)),
        q=tuple(map(answer, q[1:-1], δ[1:-1])),
        b=tuple(map(answer, b, w)),
        rM=answer(y * rA + rB, rD),
        rT=answer(rT, rS),
        rB=answer(rB, rW),
        k=answer(k, f),
    )


def verify(context: bytes, K: Point, X: Sequence[Point], Y: Sequence[Point], proof: ShuffleProof) -> None:
    """Raise `Refused` unless the proof holds and all of `Y` are good points."""
    N = len(X)
    group.check_length(Y, N, "cards in the shuffled deck")
    group.check_length(proof.m, N, "scalars in the proof's m")
    group.check_length(proof.q, N - 2, "scalars in the proof's q")
    group.check_length(proof.b, N, "scalars in the proof's b")
    A, B, D, S, T, W, E, F = proof.A, proof.B, proof.D, proof.S, proof.T, proof.W, proof.E, proof.F
    m, inner_q, b = ([read_scalar(item) for item in items] for items in (proof.m, proof.q, proof.b))
    rM, rT, rB, k = map(read_scalar, (proof.rM, proof.rT, proof.rB, proof.k))

    first = digest("shuffle statement", context, K, *X, *Y, A)
    powers = _powers(first, N)
    y, z = _mixers(first, B)
    e = _challenge(first, B, D, S, T, W, E, F)

    # The two ends of the running product are not the prover's to choose.
    product = _running_products(y * (j + 1) + powers[j] - z for j in range(N))[-1]
    q = [m[0], *inner_q, e * product]
    steps = [e * q[i + 1] - q[i] * m[i + 1] for i in range(N - 1)]

    equations = group.Equations()
    equations.require([(e * y, A), (e, B), (1, D)], _opening([each + e * z for each in m], rM, X))
    equations.require([(e, T), (1, S)], _opening(steps, rT, X))
    equations.require([(e, B), (1, W)], _opening(b, rB, X))
    equations.require(zip(b, Y, strict=True), [(1, E), *((k * powers[j], X[j]) for j in range(N))])
    equations.require([(k, G)], [(e, K), (1, F)])
    if not equations.hold():
        raise Refused("the proof of the shuffle does not hold")


def _powers(first: bytes, N: int) -> list[int]:
    """`x^1` to `x^N`."""
    return _running_products([group.hash_to_scalar("shuffle x", first)] * N)


def _mixers(first: bytes, B: Point) -> tuple[int, int]:
    return group.hash_to_scalar("shuffle y", first, B), group.hash_to_scalar("shuffle z", first, B)


def _challenge(first: bytes, *points: Point) -> int:
    return group.hash_to_scalar("shuffle e", first, *points)


def _opening(v: Sequence[int], r: int, X: Sequence[Point]) -> list[tuple[int, Point]]:
    """The terms of `com(v; r)`."""
    return [(r, G), *zip(v, X[: len(v)], strict=True)]


def _commit(v: Sequence[int], r: int, X: Sequence[Point]) -> Point:
    return group.total(group.multiply(*term) for term in _opening(v, r, X))


def _commit_to_ranks(a: Sequence[int], r: int, X: Sequence[Point]) -> Point:
    """`com(a; r)` for `a` a permutation of 1 to N, by additions, which cost a sixth of a multiplication.
    Taken from the highest rank down, `X[i]` is in `a[i]` of the running sums."""
    descending = (X[i] for i in sorted(range(len(X)), key=a.__getitem__, reverse=True))
    return group.total([group.multiply(r, G), *accumulate(descending, group.add)])


def _running_products(scalars: Iterable[int]) -> list[int]:
    return list(accumulate(scalars, lambda product, scalar: product * scalar % ORDER))


def _random_scalars(count: int) -> list[int]:
    return [random_scalar() for _ in range(count)]
