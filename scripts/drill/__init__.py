"""The fault drill: `python -m scripts.drill --help`."""
