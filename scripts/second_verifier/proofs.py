"""The two zero-knowledge proofs ("Key proof" and "Shuffle" in protocol.md), in that page's letters."""

from math import prod
from typing import Any

from .encoding import H, fields, list_of, require
from .group import G, Hs, L, add, is_point, is_scalar, number, times, weighted_sum

KEY_PROOF = fields(is_scalar, is_scalar)
SHUFFLE_PROOF = fields(*[is_point] * 7, list_of(is_scalar), list_of(is_scalar), *[is_scalar] * 3)


def check_key_proof(proof: list[bytes], context: bytes, K: bytes, U: list[bytes], V: list[bytes]) -> None:
    """The prover knows the k of K, and V[i] = k·U[i] for every i."""
    e, s = map(number, proof)
    statement = H("key proof", context, K, *U, *V)
    w = [Hs("key proof weight", statement, i) for i in range(len(U))]
    R = [weighted_sum([s, -e], [G, K])]
    if U:
        R.append(weighted_sum([s, -e], [weighted_sum(w, U), weighted_sum(w, V)]))
    require(e == Hs("key proof challenge", statement, *R), "the key proof is false")


def check_shuffle_proof(proof: list[Any], context: bytes, K: bytes, X: list[bytes], Y: list[bytes]) -> None:
    """Y is X in another order, multiplied by the k of K."""
    N = len(X)
    A, B, D, S, T, E, F = proof[:7]
    m, inner_q = ([number(item) for item in items] for items in proof[7:9])
    r, t, k = map(number, proof[9:])
    require(len(Y) == len(m) == N and len(inner_q) == N - 2, "the shuffle has the wrong length")

    def com(values: list[int], mask: int) -> bytes:
        return weighted_sum([mask, *values], [G, *X[: len(values)]])

    statement = H("shuffle statement", context, K, *X, *Y, A)
    x = Hs("shuffle x", statement)
    y = Hs("shuffle y", statement, B)
    z = Hs("shuffle z", statement, B)
    e = Hs("shuffle e", statement, B, D, S, T, E, F)
    u = [y * (j + 1) + pow(x, j + 1, L) - z for j in range(N)]
    q = [m[0], *inner_q, e * prod(u) % L]
    steps = [e * q[i + 1] - q[i] * m[i + 1] for i in range(N - 1)]

    committed = add(times(y, A), B, times(-z, add(*X)))
    require(add(times(e, committed), D) == com(m, r), "the shuffle proof fails check (1)")
    require(add(times(e, T), S) == com(steps, t), "the shuffle proof fails check (2)")
    require(weighted_sum(m, Y) == add(E, times(k, weighted_sum(u, X))), "the shuffle proof fails check (3)")
    require(times(k, G) == add(times(e, K), F), "the shuffle proof fails check (4)")
