"""Card games between peers who trust no server. Internal: protocol.md is the stable interface."""

__all__: list[str] = []
