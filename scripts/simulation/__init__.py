"""A large community on a simulated clock: `python -m scripts.simulation --help`."""
