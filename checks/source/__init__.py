"""Trees and diffs from git."""
