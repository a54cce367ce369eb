"""A local variable of a plain type is declared in host or API code and never mentioned again.

It is either left over, and draws a compiler warning, or was meant to be used: a status that nobody checks, or a value
in whose place a look-alike is used. Only numbers, pointers and `auto` are looked at, since other types may do their
work in a constructor. A name that a macro of the file or its headers mentions is taken as used.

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
from checks.cpp.source import find_word
from checks.layout import Place
from checks.rule import FileRule, Hit
from checks.text import Text

_DECLARATION = re.compile(
    rb"\n[ \t]+(?:const )?(auto|u?int(?:\d+_t)?|size_t|bool|float|double|[\w:]+(?= ?\*))[ *&]+"
    rb"([a-z]\w*) ?(?:= ?([^;]*))?;"
)
_MAY_GUARD = re.compile(rb"(?i)guard|lock|scope|unique|shared|executor\(|\[[&=]?\]\s*\(")


class UnusedVariable(FileRule):
    id = "unused-variable"
    severity = "P3"
    title = Text("A local variable is never used", "局部变量未被使用")

    def examines(self, place: Place) -> bool:
        return place.is_cpp and place.layer in ("host", "api", "graph")

    def check(self, context: Context, place: Place) -> Iterator[Hit]:
        file = cpp_file(context, place.path)
        data, code = file.source.data, file.source.code
        for function in file.functions:
            for match in _DECLARATION.finditer(code, function.start, function.end):
                name = match[2]
                # The raw text, so that a use under `#if` counts; a use in a comment is given away with it.
                if data.find(name, match.end(2), function.end) >= 0 or match[1] in (b"return", b"delete"):
                    continue
                before = code[max(function.start, match.start() - 80) : match.start()].rstrip()
                is_member = re.search(rb"\b(?:struct|union|class)\b", function.code)
                if is_member or before[-1:] not in b";{}" or (match[1] == b"auto" and _MAY_GUARD.search(match[0])):
                    continue
                if not _is_in_a_macro(file, name):
                    message = Text(
                        f"`{name.decode()}` is never used. Use it where it was meant to be, or remove it.",
                        f"`{name.decode()}` 从未被使用。请在应当使用它的地方使用，或删除它。",
                    )
                    yield Hit(file.path, file.line(match.start(2)), message, key=f"{function.name} {name.decode()}")


def _is_in_a_macro(file: CppFile, name: bytes) -> bool:
    for header in file.with_headers():
        data = header.source.data
        for at in find_word(data, name) if b"define" in data else ():
            start = max(0, data.rfind(b"\n", 0, at))
            if data[start - 1 : start] == b"\\" or data[start:at].lstrip().startswith(b"#"):
                return True
    return False
