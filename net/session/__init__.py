"""Keeps peers on one log: gossip, time-outs, drops and pauses. No I/O."""

__all__: list[str] = []
