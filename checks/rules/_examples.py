"""Finds the example programs in a file or on a page, and the tensors that each makes with the template's helper."""

from __future__ import annotations

import re
from functools import cached_property
from typing import NamedTuple

from checks.context import Context, fact, file_fact
from checks.cpp import masking
from checks.cpp.lazy import lazy_pattern
from checks.layout import Place
from checks.profile import Profile

_FENCED = lazy_pattern(rb"```(?i:c\+\+|cpp)[ \t]*\n((?:[^`]++|`(?!``))*+)```")
_MAX_TENSORS = 200
_MAX_PROGRAMS = 20  # on a page
# A function that returns a status: its name, and its parameters if none has a default.
DECLARATION = lazy_pattern(rb"Status\s++(\w++)\s*+\((?:([^()=]*+)\)\s*+;)?")


class Template:
    """The profile's names for what examples call."""

    def __init__(self, profile: Profile) -> None:
        section = profile.section("examples")
        self.helper: bytes = section["tensor-helper"].encode()
        self.helper_call = re.compile(
            rb"%s(?:<[\w:]+>)?\(\s*(\w+),\s*(\w+),\s*&(\w+),\s*(?:\w+::)?(\w+),\s*&(\w+)\s*[,)]" % self.helper
        )
        self.helper_size = re.compile(section["helper-size"].encode())
        self.check_macro: bytes = section["check-macro"].encode()
        self.allocator: bytes = section["device-allocator"].encode()
        self.releaser: bytes = section["device-releaser"].encode()
        self.borrowers = re.compile(section["device-borrowers"].encode())
        self.release = re.compile(rb"(?:%s)\((\w+)\);" % section["releasers"].encode())
        self.copy_back = re.compile(
            rb"%s\(\s*(\w+)\.data\(\),[^,;]*,\s*(\*?\w+),[^,;]*,\s*%s"
            % (section["device-copier"].encode(), section["to-host"].encode())
        )
        self.gives_up = re.compile(rb"[^{}]{0,300}?return (?:%s);\s*\}" % section["failure-statuses"].encode())
        self.session: bytes = section["session-type"].encode()
        self.list_creator: bytes = section["list-creator"].encode()
        self.scalar_call = re.compile(rb"%s\(\s*&(\w+),\s*(?:\w+::)?(\w+)\s*\)" % section["scalar-creator"].encode())
        self.api_header = re.compile(section["api-header"].encode())
        self.api_call = re.compile(section["api-call"].encode())
        self.umbrella_header: bytes = section["umbrella-header"].encode()
        self.first_stage = re.compile(section["first-stage"].encode())
        self.integer_dtype = re.compile(section["integer-dtypes"].encode())
        self.dtypes: dict[bytes, tuple[int, str]] = {
            name.encode(): (size, host) for name, (size, host) in section["dtypes"].items()
        }


class Tensor(NamedTuple):
    """The arguments of one call of the helper."""

    data: bytes
    shape: bytes
    address: bytes
    dtype: bytes
    name: bytes
    start: int


class Example:
    def __init__(self, text: bytes, first_line: int, template: Template) -> None:
        self.text = text
        self.template = template
        self._first_line = first_line

    def line(self, offset: int) -> int:
        return self._first_line + self.text.count(b"\n", 0, offset)

    @cached_property
    def code(self) -> bytes:
        """Without comments and the insides of literals."""
        return masking.blank_literals(self.text)

    @cached_property
    def tensors(self) -> list[Tensor]:
        calls = list(self.template.helper_call.finditer(self.code)) if self.template.helper in self.text else []
        return [Tensor(call[1], call[2], call[3], call[4], call[5], call.start()) for call in calls[:_MAX_TENSORS]]


def may_hold_examples(place: Place) -> bool:
    return place.is_markdown or (place.layer == "examples" and place.is_cpp)


@fact
def api_headers(context: Context, operator: str) -> dict[Place, bytes]:
    headers = (one for one in context.files(operator) if one.layer == "api" and one.name.endswith(".h"))
    return {header: context.read(header.path) or b"" for header in headers}


@file_fact
def examples(data: bytes, path: str, profile: Profile) -> list[Example]:
    """Whole programs only: an excerpt leaves out what it likes."""
    if b" main(" not in data:
        return []
    template = profile.view(Template)
    if not path.endswith(".md"):
        return [Example(data, 1, template)]
    found, line, counted = [], 1, 0
    for block in _FENCED.finditer(data):
        if b" main(" in block[1]:
            line += data.count(b"\n", counted, block.start(1))
            counted = block.start(1)
            found.append(Example(block[1], line, template))
    return found[:_MAX_PROGRAMS]
