"""Reads the library's list of APIs and its list of operators."""

from __future__ import annotations

import posixpath
import re
from typing import NamedTuple

from checks.context import file_fact
from checks.cpp.lazy import lazy_pattern
from checks.docs.markup import local_target
from checks.profile import Profile

_API_ROW = lazy_pattern(r"\|\s*+\[[^\[\]]*+\]\(([^\s()]++)\)\s*+\|")
_WORD = lazy_pattern(r"\w+", re.A)
_OPERATOR_ROW = lazy_pattern(
    r'<td>(\w++)</td>\s*+<td><a href="([^"<>]{1,300}+)">[^<]*+</a></td>\s*+<td>([^<]*+)</td>', re.A
)
_CROSSES = ("×", "✗", "&cross;")
_VERDICT = "[^<\n]{0,100}+</term>[ |]*+(?:：)?(?:(√|支持)|×|不支持)[ |]*+\n"
_TOP_OF_PAGE = 3000  # bytes, in which the table of products stands


class IndexStyle:
    def __init__(self, profile: Profile) -> None:
        section = profile.section("pages")
        self.apis: str = section["api-index"]
        self.operators: str = section["operator-index"]
        self.kernel_folder: str = profile.section("build")["kernel-folder"]
        self.columns = {
            column: re.compile(f"<term>(?:{products}){_VERDICT}".encode())
            for column, products in section["api-index-columns"].items()
        }

    def support(self, page: bytes, column: str) -> tuple[bool | None, int]:
        """Whether a page supports any of a column's products, and the offset at which it says so.

        Every page is asked when the list changes, which is too many for the full reader of pages.
        """
        verdicts = list(self.columns[column].finditer(page, 0, _TOP_OF_PAGE))
        best = max(verdicts, key=lambda verdict: bool(verdict[1]), default=None)
        return (bool(best[1]), best.start()) if best else (None, 0)


class ApiRow(NamedTuple):
    line: int
    cells: dict[str, str]  # by column of products; the empty ones are left out


class ApiIndex(NamedTuple):
    rows: dict[str, ApiRow]  # by the page that they link to
    names: frozenset[str]


class OperatorRow(NamedTuple):
    line: int
    category: str
    denies_kernel: bool


@file_fact
def api_index(data: bytes, path: str, profile: Profile) -> ApiIndex:
    rows = {}
    header: list[str] = []
    names: set[str] = set()
    for number, line in enumerate(data.decode().split("\n"), 1):
        if not line.startswith("|"):
            header = []
            continue
        cells = [cell.strip() for cell in line.strip().strip("|").split("|")]
        header = header or cells
        names.update(_WORD.findall(cells[0]))
        if (row := _API_ROW.match(line)) and (page := local_target(path, row[1])):
            pairs = zip(header, cells, strict=True) if len(header) == len(cells) else ()
            columns = profile.view(IndexStyle).columns
            rows[page] = ApiRow(
                number, {key: cell for title, cell in pairs for key in columns if key in title and cell}
            )
    return ApiIndex(rows, frozenset(names))


@file_fact
def operator_index(data: bytes, path: str, profile: Profile) -> dict[str, OperatorRow]:
    """By the operator's folder."""
    text, rows, line, counted = data.decode(), {}, 1, 0
    for row in _OPERATOR_ROW.finditer(text):
        line, counted = line + text.count("\n", counted, row.start()), row.start()
        if target := local_target(path, row[2]):
            folder = posixpath.dirname(target) if target.endswith(".md") else target
            rows[folder] = OperatorRow(line, row[1], row[3].strip() in _CROSSES)
    return rows
