"""The screen of one table, from the lobby to the standings, and the parts that it is drawn from."""
