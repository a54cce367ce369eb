"""The combinations of dtypes that an operator's definition allows: the columns of its `DataType` lists."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from checks.contract.definition import TENSOR_PARAMETER, list_words
from checks.cpp.file import CppFile

_ADDED = re.compile(rb"OP_ADD(?<!\wOP_ADD)\s*\(\s*(\w+)")
_DTYPES = re.compile(rb"\.\s*DataType\s*\(([^()]*)\)")


class Parameter(NamedTuple):
    is_output: bool
    name: str


Table = dict[Parameter, list[str]]


def added_type(file: CppFile) -> str | None:
    """The operator that a definition registers, if there is just one."""
    added = _ADDED.findall(file.source.code)
    return added[0].decode() if len(added) == 1 else None


def dtype_tables(file: CppFile) -> list[Table]:
    """The operator's own table, and that of each chip's configuration; none if any list cannot be read."""
    own: Table = {}
    overrides: dict[tuple[bytes, int], Table] = {}
    seen: Counter[tuple[bytes, Parameter]] = Counter()
    for match in TENSOR_PARAMETER.finditer(file.source.code):
        parameter = Parameter(match[2] == b"Output", file.text(*match.span(3)))
        listed = _DTYPES.search(match[4])
        dtypes = list_words(file, listed[1], match.start()) if listed else []
        if not dtypes or not all(dtype.startswith("DT_") for dtype in dtypes):
            return []
        holder = match[1] or b"this"
        # A configuration's variable may be declared anew, or filled again, for the next chip.
        table = own if holder == b"this" else overrides.setdefault((holder, seen[holder, parameter]), {})
        if parameter in table:
            return []
        table[parameter] = dtypes
        seen[holder, parameter] += 1
    tables = [own, *({**own, **one} for one in overrides.values())]
    is_regular = all(len(table) == len(own) and len(set(map(len, table.values()))) == 1 for table in tables)
    return tables if is_regular else []
