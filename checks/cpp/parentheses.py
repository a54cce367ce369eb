"""Matches parentheses in code whose comments and literals are blanked."""

from __future__ import annotations

import re

_PARENTHESIS = re.compile(rb"[()]")


def closing(code: bytes, start: int) -> int:
    """The `)` that closes the parenthesis which is open at an offset."""
    depth = 1
    for mark in _PARENTHESIS.finditer(code, start):
        depth += 1 if mark[0] == b"(" else -1
        if depth == 0:
            return mark.start()
    return len(code)
