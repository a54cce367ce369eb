"""codespell's dictionary of common misspellings, read on first use and without importing codespell."""

from __future__ import annotations

import functools
import importlib.util
import os
import re

from checks.profile import Profile

_TO_WORDS = bytes(byte if bytes([byte]).isalnum() or byte == ord("_") else ord(" ") for byte in range(256))


class Dictionary:
    def __init__(self, profile: Profile) -> None:
        self.words = frozenset(word.encode() for word in profile.section("faults")["words"])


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
