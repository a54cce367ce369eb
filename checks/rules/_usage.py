"""What the rules about unused names and missing values share."""

from __future__ import annotations

from checks.cpp.file import CppFile
from checks.cpp.numbers import NUMBERS
from checks.cpp.source import find_word


def is_in_a_macro(file: CppFile, name: bytes) -> bool:
    """Whether a macro of the file or its headers mentions the name, and so may use it unseen."""
    for header in file.with_headers():
        data = header.source.data
        for at in find_word(data, name) if b"define" in data else ():
            start = max(0, data.rfind(b"\n", 0, at))
            if data[start - 1 : start] == b"\\" or data[start:at].lstrip().startswith(b"#"):
                return True
    return False


def is_plain_type(file: CppFile, name: bytes) -> bool:
    """Whether it is a number, a status or the like."""
    return (
        name in NUMBERS or name.rpartition(b":")[2].decode() in file.context.profile.section("warnings")["plain-types"]
    )
