"""Encrypted ZeroMQ links and discovery: the only sockets in `net`."""

__all__: list[str] = []
