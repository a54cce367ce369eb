"""Lines and replacements for rules that work on a file's bytes, without the parser."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from typing import TypeVar

from checks.context import Context
from checks.layout import Place
from checks.rule import Hit
from checks.text import Text

R = TypeVar("R")

_MAX_QUOTED = 160
_MAX_HITS = 100


def limited(check: Callable[[R, Context, Place], Iterator[Hit]]) -> Callable[[R, Context, Place], Iterator[Hit]]:
    """For a rule in which each hit costs a pass over the file: it stops early on a file that is all faults."""

    @functools.wraps(check)
    def limited_check(rule: R, context: Context, place: Place) -> Iterator[Hit]:
        for number, hit in enumerate(check(rule, context, place)):
            if number == _MAX_HITS:
                reason = Text(f"a rule stopped after {_MAX_HITS} findings", f"某规则在 {_MAX_HITS} 个问题后停止检查")
                context.skip(place.path, reason)
                return
            yield hit

    return limited_check


def line_at(data: bytes, offset: int) -> int:
    return data.count(b"\n", 0, offset) + 1


def replaced(data: bytes, start: int, end: int, text: str) -> str:
    """The whole lines of a range, with `text` in its place."""
    return data[data.rfind(b"\n", 0, start) + 1 : start].decode() + text + data[end : data.find(b"\n", end)].decode()


def quote_text(text: str) -> str:
    """A path or a name as it stands in a message: in backticks, and cut in the middle if long."""
    text = text.replace("`", "'")
    return f"`{text if len(text) <= _MAX_QUOTED else text[: _MAX_QUOTED // 2] + '…' + text[-_MAX_QUOTED // 2 :]}`"
