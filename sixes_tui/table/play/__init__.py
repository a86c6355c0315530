"""One person's part in a game under way."""
