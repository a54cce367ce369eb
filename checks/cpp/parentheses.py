"""Matches parentheses in code whose comments and literals are blanked."""

from __future__ import annotations

from checks.cpp.lazy import lazy_pattern

_PARENTHESIS = lazy_pattern(rb"[()]")


def closing(code: bytes, start: int, end: int | None = None) -> int:
    """The `)` that closes the parenthesis which is open at an offset; else `end`, or the end of the code."""
    depth, end = 1, len(code) if end is None else end
    for mark in _PARENTHESIS.finditer(code, start, end):
        depth += 1 if mark[0] == b"(" else -1
        if depth == 0:
            return mark.start()
    return end
