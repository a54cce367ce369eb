"""A local variable of a plain type, or a static function's parameter, is never read in host or API code.

It is either left over, and draws a compiler warning, or was meant to be used: a status that nobody checks, or a value
in whose place a look-alike is used. Only numbers, statuses, pointers and `auto` are looked at, since other types may do
their work in a constructor. A name that a macro of the file or its headers mentions is taken as used. The parameters of
a function that is handed on as a callback are not its own to choose, and are left alone.

## Bad

```cpp
int64_t xRank = xShape->GetDimNum();
int64_t yRank = yShape->GetDimNum();
OP_CHECK_IF(xRank != xRank, ...);
```

## Good

```cpp
OP_CHECK_IF(xRank != yRank, ...);
```
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from checks.context import Context
from checks.cpp.declarations import Declaration
from checks.cpp.file import CppFile, cpp_file
from checks.cpp.function import Function
from checks.cpp.outline import Extent
from checks.cpp.source import has_word
from checks.layout import Place
from checks.rule import FileRule, Hit
from checks.rules._code import is_built_for_host
from checks.rules._text import limited
from checks.rules._usage import is_in_a_macro, is_plain_type
from checks.text import Text

_ASSIGNMENT = re.compile(rb"\s*=[^=]")
_PARAMETER = re.compile(rb" \*?&?([a-z]\w*+)[,)]")
_MAY_GUARD = re.compile(rb"(?i)guard|lock|scope|unique|shared|executor\(|\[[&=]?\]\s*\(")


class UnusedVariable(FileRule):
    id = "unused-variable"
    severity = "P3"
    title = Text("A variable or parameter is never used", "变量或参数未被使用")

    def examines(self, place: Place) -> bool:
        return is_built_for_host(place)

    @limited
    def check(self, context: Context, place: Place) -> Iterator[Hit]:
        file = cpp_file(context, place.path)
        for function, extent in zip(file.functions, file.source.extents, strict=True):
            for name, at in _idle_parameters(function, extent):
                if not is_in_a_macro(file, name):
                    yield _hit(function, name.decode(), at, False)
        for each in file.source.declarations.all:
            if each.is_listed or each.follows == b"(" or not (around := file.function_at(each.at)):
                continue
            writes = _writes_if_unread(around, each)
            if writes is not None and _is_plain(file, each, writes) and not is_in_a_macro(file, each.name):
                yield _hit(around, each.name.decode(), each.at, writes > 0)


def _hit(function: Function, name: str, at: int, is_set: bool) -> Hit:
    fault = Text("is set but never read", "只被赋值，从未被读取") if is_set else Text("is never used", "从未被使用")
    message = Text(
        f"`{name}` {fault.en}. Use it where it was meant to be, or remove the name.",
        f"`{name}` {fault.zh}。请在应当使用它的地方使用，或去掉这个名字。",
    )
    return Hit(function.file.path, function.file.line(at), message, key=f"{function.name} {name}")


def _writes_if_unread(function: Function, local: Declaration) -> int | None:
    """How many statements assign to a local; None if anything else mentions it."""
    text, size, writes = function.file.source.uncommented, len(local.name), 0
    at = local.at
    while (at := text.find(local.name, at + size, function.end)) >= 0:
        if has_word(text, local.name, at, at + size):
            if not _ASSIGNMENT.match(text, at + size) or text[max(0, at - 200) : at].rstrip()[-1:] not in b";{}":
                return None
            writes += 1
    return writes


def _is_plain(file: CppFile, local: Declaration, writes: int) -> bool:
    """Whether making it and writing to it can have no other effect."""
    code, known = file.source.code, file.source.declarations
    record = known.record_at(local.at)
    if b"unused" in local.qualifiers or (record and file.function_at(record.start)) or (writes and b"&" in local.marks):
        return False
    if local.base == b"auto":
        return not _MAY_GUARD.search(code, local.at, code.find(b";", local.at))
    return b"*" in local.marks or is_plain_type(file, local.base)


def _idle_parameters(function: Function, extent: Extent) -> Iterator[tuple[bytes, int]]:
    data, code = function.file.source.data, function.file.source.code
    head = code[extent.head : extent.parameters + 1]
    if extent.owner or b"static " not in head or b"unused" in head or b"template" in head:
        return
    for match in _PARAMETER.finditer(head):
        if data.find(match[1], extent.parameters, function.end) < 0 and any(
            match[1].decode() == parameter.name for parameter in function.parameters
        ):
            is_only_called = all(
                code[at + len(function.name)] == ord("(") for at in function.file.mentions(function.name)
            )
            if is_only_called and len(function.file.functions_named(function.name)) == 1:
                yield match[1], extent.head + match.start(1)
