import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nacl.exceptions import UnavailableError

from net.crypto import group
from net.crypto.errors import Refused, UnsafeLibrary
from net.crypto.group import IDENTITY, ORDER, G
from tests.support.crooked_deck import BAD_POINTS, BAD_SCALARS, ORDER_EIGHT, mixed

P = group.hash_to_point("test")
scalars = st.integers(1, ORDER - 1)


@pytest.mark.parametrize("name", BAD_POINTS)
def test_a_bad_point_is_refused_by_the_check_and_by_multiplication(name):
    with pytest.raises(Refused, match="not a canonical member"):
        group.check_point(BAD_POINTS[name])
    with pytest.raises(Refused, match="not a canonical member"):
        group.multiply(8, BAD_POINTS[name])


def test_no_coset_of_the_subgroup_is_accepted():
    point = P
    for _ in range(7):
        point = group.add(point, ORDER_EIGHT)
        with pytest.raises(Refused):
            group.check_point(point)
        with pytest.raises(Refused):
            group.multiply(8, point)
    assert group.add(point, ORDER_EIGHT) == P


@pytest.mark.parametrize("point", [G, P])
@pytest.mark.parametrize("zero", [0, ORDER])
def test_a_zero_scalar_is_a_refusal(zero, point):
    with pytest.raises(Refused, match="identity"):
        group.multiply(zero, point)


@pytest.mark.parametrize("name", BAD_SCALARS)
def test_a_bad_scalar_is_refused(name):
    with pytest.raises(Refused, match="scalar"):
        group.read_scalar(BAD_SCALARS[name])


@given(scalars, scalars)
def test_the_group_laws_hold(a, b):
    assert group.read_scalar(group.write_scalar(a)) == a
    assert group.multiply(a, group.multiply(b, G)) == group.multiply(a * b, G)
    assert group.multiply(group.invert(a), group.multiply(a, P)) == P
    assert group.combine([a, -a], [P, P]) == IDENTITY


def test_hashed_points_are_distinct_members_of_the_group():
    points = {group.hash_to_point("test", i) for i in range(64)}
    assert len(points) == 64
    for point in points:
        group.check_point(point)


def test_true_equations_hold_together():
    equations = group.Equations()
    equations.require([(6, G)], [(2, group.multiply(3, G))])
    equations.require([(2, P), (1, G)], [(1, group.add(P, G)), (1, P)])
    assert equations.hold()


def test_two_false_equations_do_not_cancel():
    equations = group.Equations()
    equations.require([(1, P)], [(1, G)])
    equations.require([(1, G)], [(1, P)])
    assert not equations.hold()


def test_the_installed_library_passes_a_test_of_the_right_point():
    group.self_test()
    assert mixed(G) == group._G_PLUS_ORDER_TWO


@pytest.mark.parametrize(
    "name, lax",
    [
        ("crypto_core_ed25519_is_valid_point", lambda point: True),
        ("crypto_scalarmult_ed25519_noclamp", lambda scalar, point: G),
        ("has_crypto_core_ed25519", False),
        ("has_crypto_scalarmult_ed25519", False),
    ],
)
def test_a_lax_or_minimal_library_is_refused(monkeypatch, name, lax):
    monkeypatch.setattr(group.sodium, name, lax)
    with pytest.raises(UnsafeLibrary, match="install PyNaCl"):
        group.self_test()


def test_hashing_ends_if_the_library_cannot_add(monkeypatch):
    def unavailable(first, second):
        raise UnavailableError

    monkeypatch.setattr(group.sodium, "crypto_core_ed25519_add", unavailable)
    with pytest.raises(UnsafeLibrary):
        group.hash_to_point("test")


@pytest.mark.parametrize("count", [1, group.FEWEST_TO_SHARE - 1, group.FEWEST_TO_SHARE + 1])
def test_a_list_gives_the_same_products_on_one_thread_or_two_and_every_point_is_checked(count):
    numbers = range(1, count + 1)
    points = [group.multiply(n, G) for n in numbers]
    assert group.scale(3, points) == tuple(group.multiply(3 * n, G) for n in numbers)
    assert group.combine(numbers, points) == group.multiply(sum(n * n for n in numbers), G)
    for place in range(count):
        spoiled = [*points[:place], group.IDENTITY, *points[place + 1 :]]
        with pytest.raises(Refused):
            group.scale(3, spoiled)
        with pytest.raises(Refused):
            group.combine(numbers, spoiled)


LONG = range(1, 2 * group.FEWEST_TO_SHARE)


def test_all_sums_share_one_helper_thread():
    def threads_after_a_sum():
        group.scale(3, [P] * len(LONG))
        return {thread for thread in threading.enumerate() if thread.name.startswith("sums")}

    first = threads_after_a_sum()
    assert len(first) == 1
    assert threads_after_a_sum() == first


def test_a_sum_does_not_wait_for_a_helper_that_is_busy():
    done = threading.Event()
    busy = group._HELPER.submit(done.wait, 60)
    assert group.combine(LONG, [P] * len(LONG)) == group.multiply(sum(LONG), P)
    done.set()
    assert busy.result()


def test_the_first_bad_term_gives_the_reason_whichever_thread_finds_one_first():
    with pytest.raises(Refused, match="identity"):
        group.combine(
            [0 if n == group.FEWEST_TO_SHARE - 1 else n for n in LONG],
            [IDENTITY if n == group.FEWEST_TO_SHARE else P for n in LONG],
        )
