"""The broad type of an expression, where declarations in the repository settle it."""

from __future__ import annotations

import re
from typing import Literal

from checks.cpp.expr import Expr
from checks.cpp.file import CppFile
from checks.cpp.function import Function
from checks.cpp.lazy import lazy_pattern
from checks.cpp.logs import LogStyle

Sort = Literal["object", "chars", "integer", "float"]  # "object" is a string object, such as std::string

_QUALIFIERS = lazy_pattern(r"\b(?:const|static|constexpr|inline|volatile)\b|[&\s]")
_SORTS: tuple[tuple[Sort, re.Pattern[str]], ...] = (
    ("object", lazy_pattern(r"(std::)?(string|o?stringstream)|(ge::)?AscendString")),
    ("chars", lazy_pattern(r"(ge::)?char(_t)?\*")),
    ("integer", lazy_pattern(r"(std::)?(u?int\d*(_t)?|size_t|bool)|(unsigned|long)+(int)?|(\w+::)?(DataType|Format)")),
    ("float", lazy_pattern(r"float|double")),
)
_CHARS = frozenset({"c_str", "GetString"})


def sort_of_type(type_name: str) -> Sort | None:
    bare = _QUALIFIERS.sub("", type_name)
    return next((sort for sort, pattern in _SORTS if pattern.fullmatch(bare)), None)


def sort_of(function: Function, expr: Expr, style: LogStyle, depth: int = 0) -> Sort | None:
    if expr.cast:
        return sort_of_type(expr.cast)
    if expr.kind == "string":
        return "chars"
    if expr.kind == "number":
        return "float" if expr.integer is None else "integer"
    if expr.kind == "call":
        return _result(function.file, expr, style)
    if expr.kind == "binary" and expr.name == "+":
        return "object" if any(sort_of(function, side, style, depth) == "object" for side in expr.args) else None
    if expr.kind == "name" and function.declares(expr.name):
        declared = function.type_of(expr.name)
        if _QUALIFIERS.sub("", declared) != "auto":
            return sort_of_type(declared)
        first = next(iter(function.assignments(expr.name)), None)
        return sort_of(function, first.value, style, depth + 1) if first and first.value and depth < 3 else None
    if expr.kind in ("name", "member"):
        return _declared(function.file, expr.name)
    return None


def _result(file: CppFile, call: Expr, style: LogStyle) -> Sort | None:
    if call.receiver is not None:
        if call.name in _CHARS:
            return "chars"
        if style.getters.get(call.name) in ("rank", "size", "axis", "dtype"):
            return "integer"
        # The receiver's class is not known, so only a name that promises text is looked up.
        return (
            "object" if call.name == "str" else _declared(file, call.name) if style.is_conversion(call.name) else None
        )
    is_known = call.name in style.string_functions
    if is_known and (call.scope or not file.declared_types(call.name)):
        return "object" if not call.scope or style.library_scopes.search(call.scope) else None
    return _declared(file, call.name)


def _declared(file: CppFile, name: str) -> Sort | None:
    sorts = {sort_of_type(found) for found in file.declared_types(name)}
    return sorts.pop() if len(sorts) == 1 else None
