"""The names that one file declares, and where each can be seen. Read from the text, so that nothing is parsed."""

from __future__ import annotations

import re
from bisect import bisect_right
from typing import Literal, NamedTuple

from checks.cpp.lazy import lazy
from checks.cpp.outline import Extent, split_commas

Role = Literal["local", "parameter", "outer"]  # "outer" is a member, a global or a function

_MAX_DECLARATIONS = 10_000
_MAX_ALIKE = 1000  # declarations of one name, and classes
_MAX_HEAD = 2000  # bytes of a loop's or a lambda's parentheses

_DECLARATION = re.compile(
    rb"([;{}(,:)>])(?<![:-][:>])(?:(?<![)>])|(?= {0,80}\n))\s*+"
    rb"((?:(?:const|static|constexpr|inline|mutable|extern|virtual|volatile|struct|typename|__\w++|\[\[\w++\]\])\s++)*+)"
    rb"((?:(?:unsigned|signed|long) (?=(?:int|long|char|short)\b))*+"
    rb"[A-Za-z_]\w*+(?:::\w++)*+(?:<[\w\s:,*<>]{1,200}>(?:::\w++)?)?)"
    rb"((?:[\s*&]|const\b|__restrict\w*+)++)([A-Za-z_]\w*+)\s*+(?=([=;,(){\[:]))(?!==|::)"
)
_NOT_TYPES = frozenset(
    b"return else case delete goto new throw using namespace class enum union typedef do operator friend explicit "
    b"public private protected if not and or sizeof".split()
)
_RECORD = re.compile(
    rb"(?:class|struct|union)\s++(?:alignas\(\w++\)\s*+)?(\w*+)\s*+(?:final\s*+)?(:[^;{}()]{1,400})?\{"
)
_BASE = re.compile(rb"(\w+)\s*(?:<.*)?$", re.DOTALL)
_BRACE = re.compile(rb"[{}]")
_PARENTHESIS = re.compile(rb"[()]")
_BODY_OR_END = re.compile(rb"[{;]")


class Declaration(NamedTuple):
    name: bytes
    at: int  # where the name stands
    lead: bytes  # the sign before it all: `(` or `,` in a parameter list or a loop's head
    qualifiers: bytes
    base: bytes  # the type without qualifiers, `*` and `&`
    marks: bytes  # what stands between the type and the name
    follows: bytes  # the sign after the name

    @property
    def type(self) -> bytes:
        """With a `*` for each level of pointer or array."""
        return self.base + b"*" * (self.marks.count(b"*") + (self.follows == b"["))

    @property
    def is_listed(self) -> bool:
        """Whether it stands in parentheses, and not as a statement."""
        return self.lead in b"(,"

    @property
    def is_constant(self) -> bool:
        return b"const" in self.qualifiers


class Record(NamedTuple):
    """A class or a structure."""

    name: bytes
    start: int  # its `{`
    end: int
    bases: tuple[bytes, ...]


class Declarations:
    def __init__(self, code: bytes, extents: list[Extent]) -> None:
        self._code = code
        self._extents = extents
        self._heads = [extent.head for extent in self._extents]
        self._scope_ends: dict[int, int] = {}
        self.all: list[Declaration] = []
        self.named: dict[bytes, list[Declaration]] = {}
        # The sign in front stands for the start of the file.
        for match in _DECLARATION.finditer(b";" + self._code):
            lead, qualifiers, base, marks, name, follows = match.groups()
            if base in _NOT_TYPES or (not qualifiers and not marks.isspace() and _is_arithmetic(lead, marks, follows)):
                continue
            declaration = Declaration(name, match.start(5) - 1, lead, qualifiers, base, marks, follows)
            self.all.append(declaration)
            self.named.setdefault(name, []).append(declaration)

    @lazy
    def are_too_many(self) -> bool:
        """Looking names up takes quadratic time at worst."""
        most_alike = max(map(len, self.named.values()), default=0)
        return len(self.all) > _MAX_DECLARATIONS or max(most_alike, len(self.records)) > _MAX_ALIKE

    @lazy
    def _blocks(self) -> tuple[list[int], list[int]]:
        """The offset of each brace, and where the block that the text after it lies in ends."""
        braces = [mark.start() for mark in _BRACE.finditer(self._code)]
        ends, closing = [], [len(self._code)]
        for at in reversed(braces):
            ends.append(closing[-1])
            if self._code[at] == ord("}"):
                closing.append(at)
            elif len(closing) > 1:
                closing.pop()
        return braces, ends[::-1]

    def _block_end(self, offset: int) -> int:
        """The `}` of the innermost block around an offset."""
        braces, ends = self._blocks
        at = bisect_right(braces, offset - 1)
        return ends[at - 1] if at else len(self._code)

    @lazy
    def records(self) -> list[Record]:
        return [
            Record(
                match[1] or b"(unnamed)",
                match.end() - 1,
                self._block_end(match.end()),
                tuple(base[1] for part in split_commas((match[2] or b":")[1:]) if (base := _BASE.search(part))),
            )
            for match in _RECORD.finditer(self._code)
            if not self._code[max(0, match.start() - 8) : match.start()].rstrip().endswith(b"enum")
        ]

    @lazy
    def _record_starts(self) -> list[int]:
        return [record.start for record in self.records]

    def record_at(self, offset: int) -> Record | None:
        """The innermost class around an offset."""
        before = range(bisect_right(self._record_starts, offset) - 1, -1, -1)
        return next((self.records[at] for at in before if offset < self.records[at].end), None)

    def extent_at(self, offset: int) -> Extent | None:
        """The function in whose head or body an offset lies."""
        at = bisect_right(self._heads, offset) - 1
        return self._extents[at] if at >= 0 and offset < self._extents[at].end else None

    def role(self, declaration: Declaration) -> Role | None:
        """None for a parameter of a function that has no body here."""
        extent = self.extent_at(declaration.at)
        if extent and declaration.at > extent.body:
            return "local"
        if not declaration.is_listed:
            return "outer"
        return "parameter" if extent and declaration.at < extent.parameters else None

    def local(self, name: bytes, offset: int) -> Declaration | None:
        """The local or parameter that a name means at an offset."""
        found, extent = self.named.get(name), self.extent_at(offset)
        if found and extent:
            for at in range(bisect_right(found, offset - 1, key=_offset) - 1, -1, -1):
                if found[at].at < extent.head:
                    break
                if self.role(found[at]) in ("local", "parameter") and offset < self.scope_end(found[at]):
                    return found[at]
        return None

    def outer(self, name: bytes, record: bytes = b"") -> list[Declaration]:
        """The members of that name in a class, or with no class the globals and functions."""
        return self._outer.get((record, name), []) if name in self.named else []

    @lazy
    def _outer(self) -> dict[tuple[bytes, bytes], list[Declaration]]:
        found: dict[tuple[bytes, bytes], list[Declaration]] = {}
        for each in self.all:
            if each.lead not in b"(," and self.role(each) == "outer":
                record = self.record_at(each.at)
                found.setdefault((record.name if record else b"", each.name), []).append(each)
        return found

    def scope_end(self, declaration: Declaration) -> int:
        """Where a local or a parameter goes out of sight."""
        if declaration.at not in self._scope_ends:
            self._scope_ends[declaration.at] = self._find_scope_end(declaration)
        return self._scope_ends[declaration.at]

    def _find_scope_end(self, declaration: Declaration) -> int:
        code, extent = self._code, self.extent_at(declaration.at)
        if extent is None or declaration.at < extent.body:
            return extent.end if extent else declaration.at
        if not declaration.is_listed:
            return self._block_end(declaration.at)
        reach = min(extent.end, declaration.at + _MAX_HEAD)
        after = _BODY_OR_END.search(code, closing_parenthesis(code, declaration.at, reach), reach)
        if after is None:
            return reach
        return after.end() if after[0] == b";" else self._block_end(after.end())


def _offset(declaration: Declaration) -> int:
    return declaration.at


def _is_arithmetic(lead: bytes, marks: bytes, follows: bytes) -> bool:
    """Whether `a * b` or `a && b` is more likely an expression than a declaration."""
    if follows == b"=" or lead in b";}" or (lead == b"{" and follows != b","):
        return False
    is_call = lead in b"(," and follows == b"("
    return is_call or marks[:1].isspace() == marks[-1:].isspace() or b"&&" in marks


def closing_parenthesis(code: bytes, start: int, end: int) -> int:
    """The `)` for the `(` at or around an offset, or `end`."""
    depth = 0
    for mark in _PARENTHESIS.finditer(code, start + 1, end):
        depth += 1 if mark[0] == b"(" else -1
        if depth < 0:
            return mark.start()
    return end
