"""What can go wrong that is not our own mistake. Our own mistakes are `ValueError`."""


class Refused(Exception):
    """A peer's data fails a check. The message is the reason, in plain words."""


class UnsafeLibrary(Exception):
    """The installed libsodium would let a false proof through."""
