from dataclasses import replace

import pytest

from net.crypto import group
from net.crypto.errors import Refused
from net.crypto.group import ORDER, G
from net.crypto.key_proof import prove, verify
from tests.support.crooked_deck import BAD_SCALARS, mixed, with_item

k = group.hash_to_scalar("test key")
K = group.multiply(k, G)
U = [group.hash_to_point("test", i) for i in range(3)]
V = [group.multiply(k, point) for point in U]


@pytest.mark.parametrize("pairs", range(4))
def test_a_proof_holds_in_its_own_context_and_for_its_own_key(pairs):
    statement = U[:pairs], V[:pairs]
    proof = prove(b"here", k, *statement)
    verify(b"here", K, proof, *statement)
    with pytest.raises(Refused, match="does not hold"):
        verify(b"there", K, proof, *statement)
    with pytest.raises(Refused, match="does not hold"):
        verify(b"here", group.add(K, G), proof, *statement)


@pytest.mark.parametrize("index", range(3))
def test_one_false_pair_is_refused(index):
    false = with_item(V, index, group.add(V[index], G))
    with pytest.raises(Refused, match="does not hold"):
        verify(b"", K, prove(b"", k, U, false), U, false)


def test_errors_that_cancel_under_the_true_statements_weights_are_refused():
    statement = group.digest("key proof", b"", K, *U, *V)
    w = [group.hash_to_scalar("key proof weight", statement, i) for i in range(2)]
    false = [group.combine([1, w[1]], [V[0], G]), group.combine([1, -w[0]], [V[1], G]), V[2]]
    with pytest.raises(Refused, match="does not hold"):
        verify(b"", K, prove(b"", k, U, false), U, false)


def test_pairs_under_another_key_are_refused():
    other = [group.multiply(k + 1, point) for point in U]
    with pytest.raises(Refused, match="does not hold"):
        verify(b"", K, prove(b"", k + 1, U, other), U, other)


def test_a_point_outside_the_subgroup_is_refused():
    false = with_item(V, 0, mixed(V[0]))
    with pytest.raises(Refused, match="not a canonical member"):
        verify(b"", K, prove(b"", k, U, false), U, false)


@pytest.mark.parametrize("field", ["e", "s"])
def test_a_scalar_has_one_form(field):
    proof = prove(b"", k)
    value = getattr(proof, field)
    twins = [(group.read_scalar(value) + ORDER).to_bytes(32, "little"), value + b"\0"]
    for bad in [*twins, *BAD_SCALARS.values()]:
        with pytest.raises(Refused, match="scalar"):
            verify(b"", K, replace(proof, **{field: bad}))


def test_a_nonce_is_never_used_twice():
    assert prove(b"", k).e != prove(b"", k).e


def test_unpaired_points_are_our_mistake():
    with pytest.raises(ValueError, match="pairs"):
        verify(b"", K, prove(b"", k), [], V)
