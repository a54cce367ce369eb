"""Tells a change to what a file says (its comments, layout and log messages) from a change to what it does."""

from __future__ import annotations

from checks.context import Context, Skip
from checks.cpp.dialect import Dialect
from checks.cpp.lazy import lazy_pattern
from checks.cpp.logs import LogStyle
from checks.cpp.source import source_of

_BRACKET = lazy_pattern(rb"[()]")
_FIRST_WORD = lazy_pattern(rb"\s*\(\s*(\w*)")
_TOKEN = lazy_pattern(
    rb"""//[^\n]*|/\*(?s:.*?)\*/|("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#(?:\\\n|[^\n])*|\w+|[-+&|<>=]+|\S)"""
)


def only_reworded(old: Context, new: Context, path: str) -> bool:
    """False wherever in doubt, and for a file that holds a silencing comment."""
    try:
        if any(b"opbot" in side.require(path) for side in (old, new)):
            return False
        before, after = (_around_logs(side, path) for side in (old, new))
    except Skip:
        return False
    return len(before) == len(after) and all(
        one == other or _tokens(one) == _tokens(other) for one, other in zip(before, after, strict=True)
    )


def _around_logs(context: Context, path: str) -> list[bytes]:
    """The text between log calls, and for each call what a guard's meaning hangs on: its level and error code."""
    source, style, dialect = source_of(context, path), context.profile.view(LogStyle), context.profile.view(Dialect)
    pieces, done = [], 0
    for start, name in sorted(
        (call.start(), call[0]) for each in style.patterns for call in each.finditer(source.code)
    ):
        word = name.decode()
        if start < done or word not in style.names or word in dialect.check_macros or source.macro(word) is not None:
            continue
        first = _FIRST_WORD.match(source.code, start + len(name))
        code = first[1] if first and style.error_codes.search(first[1].decode()) else b""
        pieces += [source.data[done:start], b"error " + code if dialect.error_logs.search(word) else b"note"]
        done = _end_of_call(source.code, start)
    return [*pieces, source.data[done:]]


def _end_of_call(code: bytes, start: int) -> int:
    depth = 0
    for bracket in _BRACKET.finditer(code, start):
        depth += 1 if bracket[0] == b"(" else -1
        if depth == 0:
            return bracket.end()
    return start


def _tokens(text: bytes) -> list[bytes]:
    return [token for token in _TOKEN.findall(text) if token]
