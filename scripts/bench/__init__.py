"""Measures opbot beside its peers. `make bench CLONE=path/to/ops-nn` runs it."""
