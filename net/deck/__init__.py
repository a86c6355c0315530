"""Commit, shuffle, cut, unlock, show, deny and reveal, for cards numbered from 0."""

__all__: list[str] = []
