"""An API hands a tensor to a kernel and never looks at its dtype, though it checks those of its other tensors.

A wrong dtype then fails deep inside the library with an internal error code, or is silently cast, where the API's
page promises `ACLNN_ERR_PARAM_INVALID`. This is what remains when an API is copied and given one more parameter. Calls
to functions of the same file are followed. It is no finding if anything but a null check is made of the tensor.

## Bad

```cpp
auto ret = CheckParams(self, out);
auto sum = l0op::Add(offsetTensor, step, executor);
```

## Good

```cpp
auto ret = CheckParams(self, offsetTensor, out);
```
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from checks.context import Context
from checks.cpp.file import cpp_file
from checks.cpp.function import Function
from checks.layout import Place
from checks.rule import FileRule, Hit
from checks.rules._pointers import NullStyle, call_around, callee_of, events, is_optional
from checks.text import Text

_MAX_CALL_DEPTH = 4


class DtypeUnchecked(FileRule):
    id = "dtype-unchecked"
    severity = "P2"
    title = Text("A tensor's dtype is never checked", "Tensor 入参未校验数据类型")
    default = False

    def examines(self, place: Place) -> bool:
        return place.is_cpp and place.layer == "api"

    def check(self, context: Context, place: Place) -> Iterator[Hit]:
        style, section = context.profile.view(NullStyle), context.profile.section("host")
        for function in cpp_file(context, place.path).functions:
            for name, declared in function.parameters if style.entry_points.search(function.name) else ():
                is_input = declared.replace(" ", "") == f"const{section['tensor-type']}*" and not is_optional(name)
                steps = _steps_reached(function, name) if is_input and name and b"Check" in function.code else None
                if steps and steps.isdisjoint(section["view-steps"]):
                    step = min(steps)
                    message = Text(
                        f"`{name}` goes to `{step}` with no check of its dtype. Check it with the other arguments.",
                        f"`{name}` 未校验数据类型就传给了 `{step}`。请与其他入参一并校验。",
                    )
                    lines = function.line, function.file.line(function.start)
                    yield Hit(place.path, lines[0], message, lines[1], key=f"{function.name} {name}")


def _steps_reached(function: Function, name: str, depth: int = 0) -> set[str] | None:
    """The steps that are given the pointer; None if anything else is done with it, null checks apart."""
    profile, code = function.file.context.profile, function.file.source.code
    namespace, traces = profile.view(NullStyle).namespace, profile.section("host")["trace-macros"]
    steps: set[str] = set()
    unexplained = set(function.mentions(name))
    for event in events(function, name):
        unexplained.discard(event.start)
        if event.kind == "check":
            continue
        if event.kind != "pass" or depth == _MAX_CALL_DEPTH:
            return None
        if namespace + event.callee.encode() + b"(" in code[code.rfind(b";", 0, event.start) : event.start]:
            steps.add(event.callee)
        elif (callee := callee_of(function, event)) and (inner := _steps_reached(*callee, depth + 1)) is not None:
            steps |= inner
        else:
            return None
    return steps if all(re.search(traces, call_around(function, at)[0]) for at in unexplained) else None
