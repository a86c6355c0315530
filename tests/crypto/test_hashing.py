import hashlib

from net.crypto.hashing import digest, frame, numbered_digests, numbered_wide_digests, wide_digest

FRAMED = b"\0\0\0\x09sixes/1/x" + b"\0\0\0\x02ab" + b"\0\0\0\x08\0\0\0\0\0\0\1\2" + b"\0\0\0\x02\xc3\xb1"


def test_a_frame_has_the_version_the_label_and_each_length():
    assert frame("x", b"ab", 258, "ñ") == FRAMED


def test_digests_are_sha2_of_the_frame():
    assert digest("x", b"ab", 258, "ñ") == hashlib.sha256(FRAMED).digest()
    assert wide_digest("x", b"ab", 258, "ñ") == hashlib.sha512(FRAMED).digest()


def test_moving_a_boundary_changes_the_digest():
    splits = [("x", b"ab"), ("x", b"a", b"b"), ("x", b"ab", b""), ("xa", b"b")]
    assert len({digest(*parts) for parts in splits}) == len(splits)


def test_numbered_digests_are_the_digests_of_each_number():
    parts = ("label", b"bytes", 7, "text")
    assert list(numbered_digests(300, *parts)) == [digest(*parts, i) for i in range(300)]
    assert list(numbered_wide_digests(300, *parts)) == [wide_digest(*parts, i) for i in range(300)]
