"""Between Textual and the terminal: what is read from it, what is written to it, and what it can show."""
