"""How large and how deep a function may be. Past these it is skipped, since some rules take quadratic time."""

from __future__ import annotations

from checks.cpp.outline import MAX_NESTING, TOO_DEEP
from checks.text import Text

MAX_STATEMENTS = 2000
MAX_CHAIN = 250
MAX_KIB = 128

_TOO_LONG = Text(f"it has more than {MAX_STATEMENTS} statements", f"语句超过 {MAX_STATEMENTS} 条")
_TOO_LARGE = Text(f"it is larger than {MAX_KIB} KiB", f"大小超过 {MAX_KIB} KiB")
_TOO_CHAINED = Text(f"more than {MAX_CHAIN} operators or branches are chained", f"运算符或分支串联超过 {MAX_CHAIN} 个")
_NOT_PARENTHESES = bytes(set(range(256)) - set(b"()"))
_CHAINING = (b"||", b"&&", b"+", b"-", b"*", b"<<", b"?", b").")


def excess(body: bytes) -> Text | None:
    """The limit that a function's body breaks."""
    if body.count(b"(") > MAX_NESTING and _nests_too_deep(body):
        return TOO_DEEP
    if len(body) < MAX_CHAIN:
        return None
    if body.count(b";") > MAX_STATEMENTS:
        return _TOO_LONG
    long = [statement for statement in body.split(b";") if len(statement) > 2 * MAX_CHAIN]
    is_chained = any(sum(map(statement.count, _CHAINING)) > MAX_CHAIN for statement in long)
    if is_chained or body.count(b"else") > MAX_CHAIN:
        return _TOO_CHAINED
    return _TOO_LARGE if len(body) > MAX_KIB * 1024 else None


def _nests_too_deep(body: bytes) -> bool:
    depth = 0
    for byte in body.translate(None, _NOT_PARENTHESES):
        depth += 1 if byte == ord("(") else -1
        if depth > MAX_NESTING:
            return True
    return False
