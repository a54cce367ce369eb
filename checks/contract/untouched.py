"""Tells, without following any code, that a change leaves an operator's contract as it was."""

from __future__ import annotations

import re
from collections.abc import Iterable

from checks.context import Context, file_fact
from checks.cpp.dialect import Dialect
from checks.cpp.masking import blank_literals
from checks.cpp.source import source_of
from checks.profile import Profile

_CALL = re.compile(rb"\b([A-Z][A-Z_]+)\s*\(")
_PARENTHESIS = re.compile(rb"[()]")
_TEXT = re.compile(rb"(?<=[;{}])\s*(?:const\s+)?(?:std::)?string\s+\w+\s*=[^;{}]*;")


def only_messages_changed(base: Context, head: Context, paths: Iterable[str]) -> bool:
    """Whether the files are C++ that differs only in comments, layout and the arguments of error logs."""
    for path in paths:
        old, new = base.read(path), head.read(path)
        # A definition's strings are names of parameters and products.
        if not head.place(path).is_cpp or old is None or new is None or b"OpDef" in new or b"REG_OP" in new:
            return False
        if source_of(base, path).includes != source_of(head, path).includes or _essence(base, path) != _essence(
            head, path
        ):
            return False
    return True


@file_fact
def _essence(data: bytes, path: str, profile: Profile) -> bytes:
    logs = profile.view(Dialect).error_logs
    code = blank_literals(data)
    kept, position = [], 0
    for call in _CALL.finditer(code):
        if call.start() >= position and logs.search(call[1].decode()):
            kept.append(code[position : call.start()])
            position = _closing(code, call.end())
    return b"".join(_TEXT.sub(b"", b"LOG".join([*kept, code[position:]])).split())


def _closing(code: bytes, start: int) -> int:
    depth = 1
    for mark in _PARENTHESIS.finditer(code, start):
        depth += 1 if mark[0] == b"(" else -1
        if depth == 0:
            return mark.end()
    return len(code)
