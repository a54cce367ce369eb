"""Misspellings: codespell's, read on first use and without importing codespell, and those of the field's own words."""

from __future__ import annotations

import functools
import importlib.util
import os
import re
from collections.abc import Iterator

from checks.profile import Profile

_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_TO_WORDS = bytes(byte if bytes([byte]).isalnum() or byte == ord("_") else ord(" ") for byte in range(256))


class Dictionary:
    def __init__(self, profile: Profile) -> None:
        self.words = frozenset(word.encode() for word in profile.section("faults")["words"])


class FieldWords:
    """Slips of the keyboard in the field's own words, which no general dictionary lists."""

    def __init__(self, profile: Profile) -> None:
        section = profile.section("words")
        words, short = section["field-words"], section["short-field-words"]
        meant = {slip: word for word in words for slip in slips_of(word)}
        meant |= {slip: word for word in short for slip in _swaps(word)}
        for word in (*words, *short, *section["real-words"]):
            meant.pop(word, None)
        self.meant = {slip.encode(): word for slip, word in meant.items()}


def slips_of(word: str) -> Iterator[str]:
    """Not at the ends, where a letter makes a prefix or a plural, and not a dropped vowel, which abbreviates."""
    yield from _swaps(word)
    for at in range(1, len(word)):
        head, tail = word[:at], word[at + 1 :]
        yield from (head + letter + word[at:] for letter in _LETTERS if tail or letter != word[at])
        if tail:
            yield from (head + letter + tail for letter in _LETTERS)
        if tail and word[at] not in "aeiou":
            yield head + tail


def _swaps(word: str) -> Iterator[str]:
    return (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1))


def words_in(text: bytes) -> set[bytes]:
    """The words and names in ASCII."""
    return set(text.translate(_TO_WORDS).split())


@functools.cache
def _dictionary() -> bytes:
    spec = importlib.util.find_spec("codespell_lib")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("codespell is not installed")
    with open(os.path.join(os.path.dirname(spec.origin), "data", "dictionary.txt"), "rb") as file:
        return b"\n" + file.read().replace(b"\r", b"")


@functools.cache
def misspellings() -> frozenset[bytes]:
    """All in lower case."""
    return frozenset(re.findall(rb"\n([a-z]+)->", _dictionary()))


@functools.cache
def corrections(word: bytes) -> list[str]:
    data = _dictionary()
    start = data.index(b"\n" + word + b"->") + len(word) + 3
    return [choice.strip() for choice in data[start : data.find(b"\n", start)].decode().split(",") if choice.strip()]
