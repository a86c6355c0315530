"""Shows views and sends intents: full screen, line by line, or as JSON."""

__all__: list[str] = []
