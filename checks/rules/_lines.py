"""For rules that may find the same fault many times in a line."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TypeVar

from checks.cpp.file import CppFile

T = TypeVar("T")


def first_on_each_line(file: CppFile, found: Iterable[tuple[int, T]]) -> Iterator[tuple[int, T]]:
    """Of things at offsets, the first that each line of a function has, with the line's number."""
    line_end = -1
    for at, thing in sorted(found, key=lambda each: each[0]):
        if at > line_end and file.function_at(at):
            line_end = file.source.data.find(b"\n", at)
            yield file.line(at), thing
