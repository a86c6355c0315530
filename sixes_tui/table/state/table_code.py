"""The table code: a hash as words that people can compare aloud."""

from functools import lru_cache

_FIRST = """
amber ashen azure bold brave brisk calm clever copper coral cosy crimson dapper dusty eager early
fancy fierce fluffy frosty gentle giant golden grand green happy hazel humble ivory jolly keen kind
lazy lilac little lively lucky mellow merry mighty misty noble olive plucky polite proud purple quiet
rapid rosy royal rusty sandy scarlet shy silver sleepy snowy sunny swift tidy violet wild witty
"""
_SECOND = """
badger bat beaver bison camel cobra condor crab crane crow dingo dolphin donkey duck eagle falcon
ferret finch fox frog gecko goat goose heron hippo horse ibis jackal koala lemur lion lizard
llama lobster lynx magpie mole moose mouse newt otter owl panda parrot penguin pigeon puffin puma
rabbit raven robin salmon seal shark sloth spider squid stork swan tiger turtle walrus wolf zebra
"""


@lru_cache(maxsize=8)  # Every view asks.
def in_words(code: bytes) -> str:
    """One of 368,640 codes, such as `amber-otter-42`."""
    number = 10 + int.from_bytes(code[2:6], "big") % 90
    return f"{_FIRST.split()[code[0] % 64]}-{_SECOND.split()[code[1] % 64]}-{number}"
