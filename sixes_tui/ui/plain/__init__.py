"""`--plain`: the whole game line by line, for screen readers and terminals that cannot draw."""
