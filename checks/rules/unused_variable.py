"""A local variable of a plain type, or a static function's parameter, is never used in host or API code.

It is either left over, and draws a compiler warning, or was meant to be used: a status that nobody checks, or a value
in whose place a look-alike is used. Only numbers, pointers and `auto` are looked at, since other types may do their
work in a constructor. A name that a macro of the file or its headers mentions is taken as used. The parameters of a
function that is handed on as a callback are not its own to choose, and are left alone.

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
from checks.cpp.file import CppFile, cpp_file
from checks.cpp.function import Function
from checks.cpp.outline import Extent
from checks.cpp.source import find_word
from checks.layout import Place
from checks.rule import FileRule, Hit
from checks.text import Text

_DECLARATION = re.compile(
    rb"\n[ \t]+(?:const )?(auto|u?int(?:\d+_t)?|size_t|bool|float|double|[\w:]+(?= ?\*))[ *&]+"
    rb"([a-z]\w*) ?(?:= ?([^;]*))?;"
)
_PARAMETER = re.compile(rb" \*?&?([a-z]\w*+)[,)]")
_MAY_GUARD = re.compile(rb"(?i)guard|lock|scope|unique|shared|executor\(|\[[&=]?\]\s*\(")


class UnusedVariable(FileRule):
    id = "unused-variable"
    severity = "P3"
    title = Text("A variable or parameter is never used", "变量或参数未被使用")

    def examines(self, place: Place) -> bool:
        return place.is_cpp and place.layer in ("host", "api", "graph")

    def check(self, context: Context, place: Place) -> Iterator[Hit]:
        file = cpp_file(context, place.path)
        for function, extent in zip(file.functions, file.source.extents, strict=True):
            for name, at in (*_idle_parameters(function, extent), *_idle_locals(function)):
                if not _is_in_a_macro(file, name):
                    message = Text(
                        f"`{name.decode()}` is never used. Use it where it was meant to be, or remove the name.",
                        f"`{name.decode()}` 从未被使用。请在应当使用它的地方使用，或去掉这个名字。",
                    )
                    yield Hit(file.path, file.line(at), message, key=f"{function.name} {name.decode()}")


def _idle_locals(function: Function) -> Iterator[tuple[bytes, int]]:
    data, code = function.file.source.data, function.file.source.code
    for match in _DECLARATION.finditer(code, function.start, function.end):
        # The raw text, so that a use under `#if` counts; a use in a comment is given away with it.
        if data.find(match[2], match.end(2), function.end) >= 0 or match[1] in (b"return", b"delete"):
            continue
        before = code[max(function.start, match.start() - 80) : match.start()].rstrip()
        is_member = re.search(rb"\b(?:struct|union|class)\b", function.code)
        if not is_member and before[-1:] in b";{}" and not (match[1] == b"auto" and _MAY_GUARD.search(match[0])):
            yield match[2], match.start(2)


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


def _is_in_a_macro(file: CppFile, name: bytes) -> bool:
    for header in file.with_headers():
        data = header.source.data
        for at in find_word(data, name) if b"define" in data else ():
            start = max(0, data.rfind(b"\n", 0, at))
            if data[start - 1 : start] == b"\\" or data[start:at].lstrip().startswith(b"#"):
                return True
    return False
