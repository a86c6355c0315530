from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from net.crypto import group, shuffle_proof
from net.crypto.errors import Refused
from net.crypto.group import ORDER, G
from net.crypto.shuffle_proof import prove, verify
from tests.support.crooked_deck import BAD_POINTS, BAD_SCALARS, mixed, with_item

k = group.hash_to_scalar("test key")
K = group.multiply(k, G)
X = [group.hash_to_point("test", i) for i in range(6)]
π = [3, 0, 5, 1, 4, 2]


def shuffled(order, key=k):
    return [group.multiply(key, X[j]) for j in order]


Y = shuffled(π)
PROOF = prove(b"", k, π, X, Y)


def refused(proof, deck=Y, reason="does not hold"):
    with pytest.raises(Refused, match=reason):
        verify(b"", K, X, deck, proof)


@given(st.integers(2, 6).flatmap(lambda size: st.permutations(range(size))))
def test_every_permutation_can_be_proved(order):
    cards, deck = X[: len(order)], shuffled(order)
    verify(b"", K, cards, deck, prove(b"", k, order, cards, deck))


def test_a_key_of_one_makes_the_decks_share_points_and_is_still_checked():
    deck = shuffled(π, 1)
    verify(b"", G, X, deck, prove(b"", 1, π, X, deck))
    with pytest.raises(Refused, match="does not hold"):
        verify(b"", G, X, X, prove(b"", 1, π, X, X))


def test_a_proof_is_for_one_context_and_one_statement():
    for context, key, cards, deck in [
        (b"x", K, X, Y),
        (b"", G, X, Y),
        (b"", K, X[::-1], Y),
        (b"", K, X, Y[::-1]),
    ]:
        with pytest.raises(Refused, match="does not hold"):
            verify(context, key, cards, deck, PROOF)


def test_only_equation_1_catches_weights_that_were_not_committed(monkeypatch):
    monkeypatch.setattr(shuffle_proof, "_commit_to_ranks", lambda *_: G)
    refused(prove(b"", k, π, X, Y))


def test_equation_2_catches_a_card_taken_twice(monkeypatch):
    """The cheat commits truthfully to a list that is no permutation, so equation 1 holds."""
    order = [3, 3, 5, 1, 4, 2]
    monkeypatch.setattr(
        shuffle_proof, "_commit_to_ranks", lambda π, r, X: shuffle_proof._commit([j + 1 for j in π], r, X)
    )
    deck, failed = shuffled(order), []

    def require(self, left, right):
        failed.append(group.combine(*zip(*left, strict=True)) != group.combine(*zip(*right, strict=True)))

    proof = prove(b"", k, order, X, deck)
    refused(proof, deck)
    monkeypatch.setattr(group.Equations, "require", require)
    monkeypatch.setattr(group.Equations, "hold", lambda self: True)
    verify(b"", K, X, deck, proof)
    assert failed[:2] == [False, True]


@pytest.mark.parametrize("index", range(6))
def test_only_equation_3_catches_a_changed_card(index):
    deck = with_item(Y, index, group.add(Y[index], G))
    refused(prove(b"", k, π, X, deck), deck)


def test_only_equation_4_catches_a_whole_deck_under_another_key(monkeypatch):
    honest = shuffle_proof.digest
    monkeypatch.setattr(
        shuffle_proof, "digest", lambda label, context, _, *rest: honest(label, context, K, *rest)
    )
    deck = shuffled(π, k + 1)
    refused(prove(b"", k + 1, π, X, deck), deck)


def changes(field):
    """Each scalar of a field, with a function that gives the proof with that scalar replaced."""
    value = getattr(PROOF, field)
    if isinstance(value, bytes):
        yield value, lambda new: replace(PROOF, **{field: new})
    else:
        for i, item in enumerate(value):
            yield item, lambda new, i=i: replace(PROOF, **{field: with_item(value, i, new)})


@pytest.mark.parametrize("field", "mqrtk")
def test_every_scalar_matters_and_has_one_form(field):
    for value, put in changes(field):
        scalar = group.read_scalar(value)
        refused(put(group.write_scalar(scalar + 1)))
        for bad in [(scalar + ORDER).to_bytes(32, "little"), *BAD_SCALARS.values()]:
            refused(put(bad), reason="scalar")


@pytest.mark.parametrize("field", "ABDSTEF")
def test_every_point_matters_and_is_checked(field):
    point = getattr(PROOF, field)
    refused(replace(PROOF, **{field: group.add(point, G)}))
    for bad in [mixed(point), *BAD_POINTS.values()]:
        refused(replace(PROOF, **{field: bad}), reason="not a canonical member")


@pytest.mark.parametrize("field, answer", [("D", "r"), ("S", "t")])
def test_a_mask_cannot_be_changed_after_the_challenge(field, answer):
    shifted = group.write_scalar(group.read_scalar(getattr(PROOF, answer)) + 1)
    refused(replace(PROOF, **{field: group.add(getattr(PROOF, field), G), answer: shifted}))


@pytest.mark.parametrize("index", range(6))
def test_every_card_is_checked_as_a_point(index):
    refused(PROOF, with_item(Y, index, mixed(Y[index])), "not a canonical member")


@pytest.mark.parametrize("resize", [lambda items: items[:-1], lambda items: (*items, items[0]), lambda _: ()])
def test_every_list_has_its_length(resize):
    refused(PROOF, resize(Y), "cards in the shuffled deck")
    refused(replace(PROOF, m=resize(PROOF.m)), reason="proof's m")
    refused(replace(PROOF, q=resize(PROOF.q)), reason="proof's q")


def test_two_proofs_of_one_shuffle_share_no_value():
    def values(proof):
        return {*proof.m, *proof.q, *(getattr(proof, field) for field in "ABDSTEFrtk")}

    assert values(PROOF).isdisjoint(values(prove(b"", k, π, X, Y)))
