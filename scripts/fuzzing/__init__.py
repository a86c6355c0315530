"""The targets of `scripts/fuzz`. Each reads the fuzzer's bytes as a list of things to do to a real game, and
mends the checksums and signatures afterwards, so that the damage reaches the code behind them."""
