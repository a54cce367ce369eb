"""A page's fenced code blocks, as their author meant them: an opening fence inside a block starts the next."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from checks.context import file_fact
from checks.cpp.lazy import lazy_pattern
from checks.profile import Profile

_FENCE = lazy_pattern(rb"(```++)([^`\n]*+)(?=\n)")
_BEFORE_FENCE = lazy_pattern(rb"[ \t>]*+(?:(?:[-*+]|\d+\.)[ \t]++)?")
_NOT_CODE = lazy_pattern(rb"```|\n(?:## |\| |<!--)")


class Block(NamedTuple):
    start: int
    language: bytes
    swallows_text: bool


@file_fact
def fenced_blocks(data: bytes, path: str, profile: Profile) -> list[Block]:
    return list(_blocks(data))


def _blocks(data: bytes) -> Iterator[Block]:
    start, ticks, language = 0, b"", b""
    for fence in _FENCE.finditer(data):
        line = data.rfind(b"\n", 0, fence.start()) + 1
        if len(fence[1]) < len(ticks) or not _BEFORE_FENCE.fullmatch(data, line, fence.start()):
            continue
        word = fence[2].strip()
        if ticks:
            yield Block(start, language, swallows_text=bool(word))
        start, ticks, language = fence.start(), fence[1] if word or not ticks else b"", word
    if ticks:
        yield Block(start, language, swallows_text=bool(_NOT_CODE.search(data, start + len(ticks))))
