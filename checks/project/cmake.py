"""Reads the commands of a CMake file. Nothing is run, and no condition is decided."""

from __future__ import annotations

import re
from typing import NamedTuple

from checks.context import file_fact
from checks.cpp.lazy import lazy_pattern
from checks.layout import Place
from checks.profile import Profile

_TOKEN = lazy_pattern(
    r"""\s*+(?:(?P<comment>\#\[(=*)\[(?s:.*?)(?:\]\2\]|\Z)|(?:\#(?!\[=*\[).*+\s*+)++)
    |\[(=*)\[(?P<bracketed>(?s:.*?))(?:\]\3\]|\Z)
    |"(?P<quoted>(?:[^"\\]|\\(?s:.))*+)"?
    |(?P<open>\()|(?P<close>\))
    |(?P<bare>(?:[^\s()\#"\\]|\\.)++)|\\|\Z)""",
    re.VERBOSE,
)
_KEYWORD = lazy_pattern(r"[A-Z][A-Z_]+")


class Word(NamedTuple):
    text: str
    line: int


class Command(NamedTuple):
    name: str  # in lower case
    line: int
    words: tuple[Word, ...]

    def after(self, keyword: str) -> list[Word]:
        """The values of a keyword: the words up to the next one in capitals."""
        values, inside = [], False
        for word in self.words:
            if _KEYWORD.fullmatch(word.text):
                inside = word.text == keyword
            elif inside:
                values.append(word)
        return values


def is_cmake(place: Place) -> bool:
    return place.name == "CMakeLists.txt" or place.name.endswith(".cmake")


def parse(text: str) -> list[Command]:
    """A command that is never closed is left out."""
    commands: list[Command] = []
    name, depth, line, counted = Word("", 1), 0, 1, 0
    words: list[Word] = []
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup
        if kind is None or kind == "comment":
            continue
        line += text.count("\n", counted, token.start(kind))
        counted = token.start(kind)
        if kind == "open":
            depth += 1
        elif kind == "close":
            if depth == 1:
                commands.append(Command(name.text.lower(), name.line, tuple(words)))
                words = []
            depth = max(0, depth - 1)
        elif depth:
            words.append(Word(token[kind], line))
        elif kind == "bare":
            name = Word(token[kind], line)
    return commands


@file_fact
def commands_of(data: bytes, path: str, profile: Profile) -> list[Command]:
    return parse(data.decode())
