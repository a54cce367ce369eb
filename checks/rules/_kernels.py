"""What the rules for device code share: which files they read, and the profile's names for the kernel language."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from checks.context import Context, file_fact
from checks.cpp.source import Source, source_of
from checks.layout import Place
from checks.profile import Profile

MAX_HITS = 10  # in one file
MAX_EXAMINED = 200  # candidates in one file, each of which may cost a pass over it


def may_be_device_code(place: Place) -> bool:
    return place.is_cpp and place.layer in ("kernel", "other")


def language(context: Context) -> Mapping[str, Any]:
    return context.profile.section("kernel")


def device_source(context: Context, place: Place, *words: str) -> Source | None:
    """The file, if it is device code and holds one of the words."""
    data = _device_code(context, place.path)
    return source_of(context, place.path) if any(word.encode() in data for word in words) else None


@file_fact
def _device_code(data: bytes, path: str, profile: Profile) -> bytes:
    names = profile.section("kernel")
    return data if re.search(names["device-paths"], path) and not re.search(names["other-paths"], path) else b""


def any_of(words: list[str]) -> bytes:
    """A pattern for one of several names."""
    return b"(?:%s)" % b"|".join(re.escape(word.encode()) for word in words)
