"""The screens that look back on a game: its review, one mistake, and trying again."""
