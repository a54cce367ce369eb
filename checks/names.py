"""Compares names that are spelt in different styles."""


def fold(name: str) -> str:
    """One spelling for `group_index` and `groupIndex`."""
    return name.replace("_", "").lower()
