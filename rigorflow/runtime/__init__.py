"""How a command runs: its deadline, signals, progress, workers and Arb's precision."""
