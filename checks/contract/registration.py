"""An operator's interface as each of its two registrations states it: the `REG_OP` prototype and the `OpDef`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from checks.cpp.expr import Expr
from checks.cpp.file import CppFile
from checks.cpp.outline import split_commas
from checks.cpp.parentheses import closing
from checks.cpp.syntax import parse_expression

Kind = Literal["input", "output", "attribute"]
Presence = Literal["required", "optional", "dynamic"]

_PROTOTYPE = re.compile(rb"REG_OP\s*\(\s*(\w+)\s*\)(.*?)(?:(OP_END_FACTORY_REG)|\Z)", re.S)
_ENTRY = re.compile(rb"\.\s*(?:(OPTIONAL|DYNAMIC|REQUIRED)_)?(INPUT|OUTPUT|ATTR)\s*\(\s*(\w+)")
DEFINITION_CLASS = re.compile(rb"class\s+(\w+)\s*:\s*public\s+(?:\w+::)*OpDef\b")
_DECLARATION = re.compile(rb'(Input|Output|Attr)\s*\(\s*("[^"]*"\s*\))?([^;]*)')
_HOLDER = re.compile(rb"(\w+|\))\s*(?:->|\.)\s*$|\w$")
_PRESENCE = re.compile(rb"(?:Param|Attr)Type\s*\(\s*(?:\w+::)*(\w+)")
_VALUE = re.compile(rb"\.\s*((?:List)*(?:Int|Float|Bool|String))\s*\(")
_DEFINE = re.compile(rb"#\s*+define(?:[^\n]*+(?<=\\)\n)*+[^\n]*+")
_DECLARES = re.compile(rb"(?:Input|Output|Attr)\(")
_MAX_ENTRY = 500  # bytes
_MAX_ENTRIES = 1000
_KINDS: dict[bytes, Kind] = {b"input": "input", b"output": "output", b"attr": "attribute"}
_PRESENCES: dict[bytes, Presence] = {b"REQUIRED": "required", b"OPTIONAL": "optional", b"DYNAMIC": "dynamic"}


class Entry(NamedTuple):
    kind: Kind
    name: str
    presence: Presence | None  # None where it is not stated
    start: int
    type: str = ""  # an attribute's
    default: tuple[int, int] | None = None  # where an attribute's default is written


class Registration(NamedTuple):
    name: str
    file: CppFile
    start: int
    entries: list[Entry]


def prototypes(file: CppFile) -> Iterator[Registration]:
    code = file.source.code
    for found in _PROTOTYPE.finditer(code):
        if not found[3]:
            return  # never closed; the pattern takes that too, so as not to search again from each later one
        entries = []
        for match in islice(_ENTRY.finditer(code, found.start(2), found.end(2)), _MAX_ENTRIES):
            kind, name = _KINDS[match[2].lower()], match[3].decode()
            presence = _PRESENCES[match[1] or (b"OPTIONAL" if kind == "attribute" else b"REQUIRED")]
            entry = Entry(kind, name, presence, match.start(3))
            end = closing(code, match.end(), min(match.end() + _MAX_ENTRY, found.end(2)))
            parts = split_commas(code[match.start(3) : end]) if kind == "attribute" else []
            if len(parts) >= 2:
                default = (match.start(3) + len(parts[0]) + len(parts[1]) + 2, end) if len(parts) > 2 else None
                entry = entry._replace(type=parts[1].strip().decode(errors="replace"), default=default)
            entries.append(entry)
        yield Registration(found[1].decode(), file, found.start(), entries)


def definitions(file: CppFile) -> Iterator[Registration]:
    """Those that state their interface plainly: not through macros, loops or computed names."""
    code = file.source.code
    if any(map(_DECLARES.search, _DEFINE.findall(file.source.data))):
        return
    classes = list(DEFINITION_CLASS.finditer(code))
    for found, following in zip(classes, [*classes[1:], None], strict=False):
        entries: dict[tuple[Kind, str], Entry] = {}
        elsewhere: set[tuple[Kind, str]] = set()
        for match in _DECLARATION.finditer(code, found.end(), following.start() if following else len(code)):
            holder = _HOLDER.search(code, max(0, match.start() - 60), match.start())
            is_own = not holder or holder[1] == b"this"
            if match[2] and (is_own or (holder and holder[1])):
                entry = _declared(file, match)
                if is_own:
                    entries.setdefault((entry.kind, entry.name), entry)
                else:  # a product's configuration, or a helper that is given the definition
                    elsewhere.add((entry.kind, entry.name))
            elif is_own:
                break
        else:
            has_inputs = any(kind == "input" for kind, _ in entries)
            if has_inputs and elsewhere <= entries.keys():
                yield Registration(found[1].decode(), file, found.start(), list(entries.values()))


def _declared(file: CppFile, match: re.Match[bytes]) -> Entry:
    code = file.source.code
    name = file.source.data[match.start(2) : match.end(2)].split(b'"')[1].decode()
    stated = _PRESENCE.search(match[3])
    entry = Entry(_KINDS[match[1].lower()], name, _PRESENCES.get(stated[1]) if stated else None, match.start())
    value = _VALUE.search(code, match.start(3), match.end(3)) if entry.kind == "attribute" else None
    if value is None:
        return entry
    end = closing(code, value.end(), match.end(3))
    return entry._replace(
        type=value[1].decode(), default=(value.end(), end) if code[value.end() : end].strip() else None
    )


Value = float | str | tuple["Value", ...]


def default_value(file: CppFile, entry: Entry) -> Value | None:
    """An attribute's default, where it comes down to literals."""

    def value(expr: Expr | None, depth: int = 0) -> Value | None:
        if expr is None or depth > 4:
            return None
        if expr.kind == "name":
            constant = file.constant(expr.name)
            return value(constant.value, depth + 1) if constant else None
        if expr.kind == "list":
            items = tuple(item for arg in expr.args if (item := value(arg, depth + 1)) is not None)
            return items if len(items) == len(expr.args) else None
        if expr.kind == "number" and re.fullmatch(r"-?[\d.]+(?:e[-+]?\d+)?", expr.name):
            return float(expr.name)
        return float(expr.name == "true") if expr.kind == "bool" else expr.name if expr.kind == "string" else None

    return value(parse_expression(file.source.data[slice(*entry.default)])) if entry.default else None
