"""What the rules about unused names and missing values share."""

from __future__ import annotations

from checks.cpp.file import CppFile
from checks.cpp.function import Function
from checks.cpp.lazy import lazy_pattern
from checks.cpp.numbers import NUMBERS

_MACRO_CALL = lazy_pattern(rb"[A-Z_]{4}\s*\(")


def may_be_used_by_a_macro(function: Function, name: bytes) -> bool:
    """Whether a macro of the library, the file or its headers mentions the name, and so may use it unseen."""
    file = function.file
    if name.decode() in file.context.profile.section("warnings")["used-by-macros"] and _MACRO_CALL.search(
        function.code
    ):
        return True
    return any(name in header.source.macro_words for header in file.with_headers())


def is_plain_type(file: CppFile, name: bytes) -> bool:
    """Whether it is a number, a status or the like."""
    return (
        name in NUMBERS or name.rpartition(b":")[2].decode() in file.context.profile.section("warnings")["plain-types"]
    )
