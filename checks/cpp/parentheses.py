"""Matches parentheses and braces in code whose comments and literals are blanked."""

from __future__ import annotations

import re

from checks.cpp.lazy import lazy_pattern

_PARENTHESIS = lazy_pattern(rb"[()]")
_BRACE = lazy_pattern(rb"[{}]")


def closing(code: bytes, start: int, end: int | None = None) -> int:
    """The `)` that closes the parenthesis which is open at an offset; else `end`, or the end of the code."""
    return _closer(_PARENTHESIS, code, start, len(code) if end is None else end)


def end_of_block(code: bytes, start: int, end: int) -> int:
    """The `}` that closes the block which is open at an offset; else `end`."""
    return _closer(_BRACE, code, start, end)


def _closer(pair: re.Pattern[bytes], code: bytes, start: int, end: int) -> int:
    depth = 1
    for mark in pair.finditer(code, start, end):
        depth += 1 if mark[0] in b"({" else -1
        if depth == 0:
            return mark.start()
    return end
