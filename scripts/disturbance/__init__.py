"""The parts of `scripts/disturb`: a seed gives a plan, playing it gives a trace, and the checks read that."""
