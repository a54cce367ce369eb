"""Splits a Markdown page into headings, lines of text, tables and code, each with its line.

This is a line scanner and not CommonMark on purpose: operator docs indent HTML tables under bullets and put blank
lines inside them, which a conforming parser cuts into pieces or takes for code.
"""

from __future__ import annotations

import functools
import html
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

FOOTNOTE = "†"
MAX_SPAN = 64
_MAX_REMEMBERED = 200  # characters


@dataclass(frozen=True, slots=True)
class Heading:
    level: int
    text: str
    line: int


@dataclass(frozen=True, slots=True)
class Text:
    source: str
    line: int
    indent: int
    bullet: bool
    marker: str  # the products of the enclosing `<!-- npu="..." -->`, if any


@dataclass(frozen=True, slots=True)
class Cell:
    source: str
    line: int


@dataclass(frozen=True, slots=True)
class Table:
    source: str
    line: int
    indent: int
    marker: str

    def rows(self) -> Iterator[list[Cell]]:
        """The header first, with row and column spans filled in."""
        return _pipe_rows(self) if not _TABLE_START.search(self.source) else _html_rows(self)


@dataclass(frozen=True, slots=True)
class Code:
    source: str
    line: int  # of the first line inside the fence


Block = Heading | Text | Table | Code

_HEADING = re.compile(r"(#{1,6})\s*(.*)")
_BULLET = re.compile(r"(?:[-*+]\s|\d{1,3}(?:[.)]\s|、))\s*")
_FENCE = re.compile(r"(?:[-*+]\s+)?(`{3,}(?=[^`]*$)|~{3,})")
_MARKER = re.compile(r'<!--\s*(?:npu="([^"]*)"|(end) id)')
_TABLE_START = re.compile(r"<table\b", re.I)
_TABLE_END = re.compile(r"</table\s*>|^\s{0,3}#{1,6}\s", re.I)
_RULER = re.compile(r"\s*\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)+\|?\s*$")
_TABLE_TAG = re.compile(r"<(/?)(t[dhr])\b([^<>]*)>|<!--(?:(?!<!--).)*?-->", re.I | re.S)
_SPAN = re.compile(r"(row|col)span\s*=\s*[\"']?(\d{1,4})", re.I)
_PIPE = re.compile(r"(?<!\\)\|")
_SUPERSCRIPT = re.compile(r"<sup>.{0,200}?</sup>|[¹²³⁰-⁹]+", re.S)
_BREAK = re.compile(r"</?(?:br|li|p|ul|ol)\b[^<>]*>", re.I)
_MARKUP = re.compile(
    r"<!--(?:(?!<!--).)*?-->|</?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>]*)?/?>|\*\*|`|\\(?=[_*\[\]~<>|])|\u200b", re.S
)
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()\s]*(?:\.md|#|/)[^()]*\)")


def plain(source: str) -> str:
    """The words of a cell or line: no markup, half-width punctuation, and `;` for a line break."""
    return _remembered_plain(source) if len(source) <= _MAX_REMEMBERED else _plain(source)


def _plain(source: str) -> str:
    if "<" in source or not source.isascii():
        source = _BREAK.sub(";", _SUPERSCRIPT.sub(FOOTNOTE, source))
    text = _MARKUP.sub("", source)
    if "](" in text:
        text = _LINK.sub(r"\1", text)
    return " ".join(unicodedata.normalize("NFKC", html.unescape(text)).split()).strip("; ")


_remembered_plain = functools.lru_cache(4096)(_plain)  # pages share most of their short cells


def blocks(page: str) -> Iterator[Block]:
    lines = page.removeprefix("\ufeff").split("\n")
    markers = [""]
    index = 0
    while index < len(lines):
        raw, start = lines[index], index
        index += 1
        text = raw.strip()
        if not text:
            continue
        indent = len(raw[: len(raw) - len(raw.lstrip())].replace("\t", "    ").replace("\u3000", "  "))
        if fence := _FENCE.match(text):
            index = _find(lines, index, fence[1]) + 1
            yield Code("\n".join(lines[start + 1 : index - 1]), start + 2)
        elif text.startswith("<!--") and (text.endswith("-->") or "-->" not in text):
            marker = _MARKER.match(text)
            if marker and not marker[2]:
                markers.append(marker[1])
            elif marker and len(markers) > 1:
                markers.pop()
            index = _find(lines, start, "-->") + 1
        elif heading := _HEADING.match(text):
            yield Heading(len(heading[1]), plain(heading[2]), index)
        elif _TABLE_START.search(text):
            while index < len(lines) and not _TABLE_END.search(lines[index - 1]):
                index += 1
            index -= index - 1 > start and lines[index - 1].lstrip().startswith("#")  # the table was never closed
            yield Table("\n".join(lines[start:index]), start + 1, indent, markers[-1])
        elif "|" in text and index < len(lines) and _RULER.match(lines[index]):
            while index < len(lines) and ("|" in lines[index] or lines[index].lstrip().startswith("<!--")):
                index += 1
            while lines[index - 1].lstrip().startswith("<!--"):
                index -= 1
            yield Table("\n".join(lines[start:index]), start + 1, indent, markers[-1])
        else:
            bullet = _BULLET.match(text)
            yield Text(text[bullet.end() :] if bullet else text, index, indent, bool(bullet), markers[-1])


def _find(lines: list[str], start: int, needle: str) -> int:
    return next((index for index in range(start, len(lines)) if needle in lines[index]), len(lines))


def _pipe_rows(table: Table) -> Iterator[list[Cell]]:
    for offset, line in enumerate(table.source.split("\n")):
        if offset != 1 and "|" in line:
            cells = _PIPE.split(line.strip().removeprefix("|").removesuffix("|"))
            yield [Cell(cell, table.line + offset) for cell in cells]


def _html_rows(table: Table) -> Iterator[list[Cell]]:
    hanging: dict[int, tuple[Cell, int]] = {}  # by column: a cell from above, and the rows that it still covers
    for written in _written_rows(table):
        row: list[Cell] = []
        for cell, attributes in written:
            _fill(row, hanging)
            spans = {kind.lower(): int(n) for kind, n in _SPAN.findall(attributes)} if attributes else {}
            for _ in range(min(spans.get("col", 1), MAX_SPAN)):
                if spans.get("row", 1) > 1:
                    hanging[len(row)] = cell, spans["row"] - 1
                row.append(cell)
        _fill(row, hanging)
        yield row


def _fill(row: list[Cell], hanging: dict[int, tuple[Cell, int]]) -> None:
    while len(row) in hanging:
        cell, left = hanging.pop(len(row))
        if left > 1:
            hanging[len(row)] = cell, left - 1
        row.append(cell)


def _written_rows(table: Table) -> Iterator[list[tuple[Cell, str]]]:
    """Cells with their attributes. As in a browser, the next cell or row closes one that was left open."""
    source, line, counted = table.source, table.line, 0
    row: list[tuple[Cell, str]] = []
    opened: re.Match[str] | None = None
    for tag in _TABLE_TAG.finditer(source + "</tr>"):
        if tag[2] is None:
            continue
        if opened:
            line += source.count("\n", counted, opened.start())
            counted = opened.start()
            row.append((Cell(source[opened.end() : tag.start()], line), opened[3]))
            opened = None
        if tag[2].lower() != "tr":
            opened = None if tag[1] else tag
        elif row:
            yield row
            row = []
