"""What the rules on a page by itself share: which kind of page it is, and its lines."""

from __future__ import annotations

import re
from collections.abc import Iterable

from checks.layout import Place
from checks.profile import Profile


class PageKinds:
    def __init__(self, profile: Profile) -> None:
        section = profile.section("pages")
        self.api_prefix: str = profile.section("faults")["api-prefix"]
        self.first_stage: str = profile.section("faults")["first-stage"]
        self._api = re.compile(section["api-page"])
        self._informal = re.compile(section["informal-paths"])
        self._placeholder = re.compile(section["placeholder-readme"].encode())

    def is_api_page(self, path: str) -> bool:
        return bool(self._api.search(path))

    def is_informal(self, path: str) -> bool:
        return bool(self._informal.search(path))

    def is_placeholder(self, readme: bytes) -> bool:
        return bool(self._placeholder.search(readme))


def is_readme(place: Place) -> bool:
    return place.path == f"{place.operator}/README.md"


def page_facets(path: str, parts: Iterable[str]) -> frozenset[str]:
    """For a hit that gathers several faults of one file. They stay old when one is mended, or the file is moved."""
    return frozenset(f"{path.rpartition('/')[2]}|{part}" for part in parts)


def line_span(data: bytes, offset: int) -> tuple[int, int]:
    """The start and end of the line at an offset, without its line feed."""
    end = data.find(b"\n", offset)
    return data.rfind(b"\n", 0, offset) + 1, len(data) if end < 0 else end
