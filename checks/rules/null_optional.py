"""An API dereferences an optional argument on a path on which nothing has tested it.

Users leave such an argument out by passing null, and the process crashes. An argument is taken to be optional if its
name says so. Calls to functions of the same file are followed. It is no finding if the use, or a call on the way to it,
stands in a branch, or after a test that may have returned.

## Bad

```cpp
if (self->GetStorageFormat() != FORMAT_ND || biasOptional->GetStorageFormat() != FORMAT_ND) {
```

## Good

```cpp
if (biasOptional != nullptr && biasOptional->GetStorageFormat() != FORMAT_ND) {
```
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal

from checks.context import Context
from checks.cpp.file import cpp_file
from checks.cpp.function import Function
from checks.layout import Place
from checks.rule import FileRule, Hit
from checks.rules._pointers import NullStyle, always_runs, callee_of, events, is_optional
from checks.text import Text

_MAX_CALL_DEPTH = 3
_MAY_GUARD = re.compile(rb"&&|\?|nullptr")
_REFUSES = re.compile(rb"!$|CHECK")
_EARLY_SUCCESS = re.compile(rb"return (?:true|ACLNN_SUCCESS)")


class NullOptional(FileRule):
    id = "null-optional"
    severity = "P1"
    title = Text("An optional argument is dereferenced untested", "可选入参未判空即解引用")

    def examines(self, place: Place) -> bool:
        return place.is_cpp and place.layer == "api"

    def check(self, context: Context, place: Place) -> Iterator[Hit]:
        file, style = cpp_file(context, place.path), context.profile.view(NullStyle)
        for function in file.functions:
            for name, declared in function.parameters if style.entry_points.search(function.name) else ():
                at = _unguarded_use(function, name) if "*" in declared and is_optional(name) else None
                if isinstance(at, int):
                    message = Text(
                        f"`{name}` of `{function.name}` may be null, and is dereferenced here with no test. "
                        "Test it first.",
                        f"`{function.name}` 的 `{name}` 可以为空，此处却未判空就解引用。请先判空。",
                    )
                    yield Hit(file.path, file.line(at), message)


def _unguarded_use(function: Function, name: str, depth: int = 0) -> int | Literal["settled"] | None:
    """Where it is, if anywhere. "settled" ends the search: null may have been refused or replaced."""
    code = function.file.source.code
    for event in events(function, name):
        lead = code[max(code.rfind(mark, 0, event.start) for mark in b";{}") : event.start]
        if event.kind in ("write", "check") or (event.kind == "test" and _REFUSES.search(lead)):
            return "settled"
        is_plain = always_runs(function, event.start, function.end - 1, False) and not _MAY_GUARD.search(lead)
        is_plain = is_plain and not _EARLY_SUCCESS.search(code, function.start, event.start)
        if event.kind == "use" and is_plain:
            return event.start
        callee = callee_of(function, event) if event.kind == "pass" and depth < _MAX_CALL_DEPTH else None
        inner = _unguarded_use(*callee, depth + 1) if callee else None
        if inner == "settled":
            return inner
        if callee and inner is not None and is_plain:
            # A helper that does not call it optional may rightly count on it, and then the call is at fault.
            return inner if is_optional(callee[1]) else event.start
    return None
