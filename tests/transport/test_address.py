import pytest
from hypothesis import given
from hypothesis import strategies as st

from net.transport.address import is_loopback, parse_address, split_address
from net.transport.errors import BadAddress


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("192.168.1.20", "192.168.1.20:6640"),
        ("192.168.1.20:7000", "192.168.1.20:7000"),
        ("Laptop.local", "laptop.local:6640"),
        ("Laptop.local.:7000", "laptop.local:7000"),
        ("tcp://host:7000", "host:7000"),
        ("TCP://host:7000/", "host:7000"),
        ("[::1]:7000", "[::1]:7000"),
        ("[::1]", "[::1]:6640"),
        ("::1", "[::1]:6640"),
        ("FD00::", "[fd00::]:6640"),
        ("fe80::1%eth0", "[fe80::1%eth0]:6640"),
        ("::ffff:192.168.1.20", "192.168.1.20:6640"),
        ("0.0.0.0:7000", "127.0.0.1:7000"),
        ("  192.168.1.20\r\n", "192.168.1.20:6640"),
        ('" 192.168.1.20 "', "192.168.1.20:6640"),
        ("“host:7000”.", "host:7000"),
        ("sixes join 192.168.1.20:7000", "192.168.1.20:7000"),
        ("`sixes join '[fd00::1]:7000'`", "[fd00::1]:7000"),
        ("$ sixes join laptop --name Ana", "laptop:6640"),
        ("sixes join --name Ana --password 192.168.1.20", "192.168.1.20:6640"),
        ("sixes join --watch laptop", "laptop:6640"),
        ("Type this: sixes join 192.168.1.20.", "192.168.1.20:6640"),
        ("portátil.local", "xn--porttil-kwa.local:6640"),
        ("join", "join:6640"),
    ],
)
def test_what_people_type(typed, meant):
    assert parse_address(typed, 6640) == meant


@pytest.mark.parametrize(
    "typed",
    [
        *("", " ", "sixes join", "two words", ":6640", "host:", "host:0", "host:65536", "host:-1", "host:٦٦"),
        *("192.168.1", "192.168.1.300", "6640", "0x7f000001", "010.0.0.1", "[::1", "[host]:1", "[::1]1"),
        *("ipc:///tmp/x", "http://host", "a;b:1", "*", "a..b", "a\x1b[2J", "fe80::1%a;b", "x" * 2000),
    ],
)
def test_what_is_no_address(typed):
    with pytest.raises(BadAddress):
        parse_address(typed, 6640)


@given(st.text("0123456789abf.:[]%/ -'ñ\udcf1", max_size=14) | st.text() | st.ip_addresses().map(str))
def test_any_text_is_refused_or_reaches_a_form_that_stays(typed):
    try:
        address = parse_address(typed, 6640)
    except BadAddress:
        return
    assert parse_address(address, 1) == address
    assert 0 < split_address(address)[1] < 2**16


def test_loopback_is_known_without_a_look_up():
    assert all(
        map(is_loopback, ["127.0.0.1", "127.9.9.9:1", "::1", "[::1]:1", "LocalHost:1", "::ffff:127.0.0.1"])
    )
    assert not any(map(is_loopback, ["", "0.0.0.0", "127.0.0.1.example", "localhost.example:1", "[", "::"]))
