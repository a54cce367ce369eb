"""An example, in a file or on an API page, creates a tensor, scalar or array and never destroys it.

Users copy the examples, leaks included. The rule reports a local handle that is filled by an `aclCreate...` call or the
examples' own `CreateAclTensor`, when nothing in the example destroys it or hands it to a smart pointer, a list or a
function of the example's own.

## Bad

```cpp
aclIntArray* dims = aclCreateIntArray(values.data(), 2);
ret = aclnnBlendGetWorkspaceSize(self, dims, out, &workspaceSize, &executor);
```

## Good

```cpp
aclDestroyIntArray(dims);
```
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from checks.context import Context
from checks.cpp import masking, outline
from checks.cpp.source import find_word
from checks.layout import Place
from checks.profile import Profile
from checks.rule import FileRule, Hit
from checks.rules._text import line_at
from checks.text import Text

_FENCED = re.compile(rb"```(?i:c\+\+|cpp)\n((?:[^`]++|`(?!``))*+)```")
_CALLEE = re.compile(rb"(\w+)\s*(?:<[^<>]*>)?$")
_VALUE = re.compile(rb"\s*=\s*(\w+)")
_HARMLESS_AFTER = re.compile(rb"\s*[!=]= ?nullptr|\s*= ?nullptr")


class Handles:
    def __init__(self, profile: Profile) -> None:
        section = profile.section("faults")
        self.destroyers: dict[str, str] = section["example-handles"]
        self.declared = re.compile(rf"({'|'.join(self.destroyers)}) ?\* ?(\w+) ?=".encode())
        self.creators = re.compile(section["example-creators"].encode())
        self.api: bytes = section["api-prefix"].encode()


class ExampleLeak(FileRule):
    id = "example-leak"
    severity = "P3"
    title = Text("An example never destroys what it created", "示例未释放其创建的对象")

    def examines(self, place: Place) -> bool:
        is_example = place.layer == "examples" and place.is_cpp
        return place.operator is not None and (is_example or (place.is_markdown and "aclnn" in place.name))

    def check(self, context: Context, place: Place) -> Iterator[Hit]:
        style, data = context.profile.view(Handles), context.require(place.path)
        spans = [match.span(1) for match in _FENCED.finditer(data)] if place.is_markdown else [(0, len(data))]
        for start, end in spans:
            text = data[start:end]
            if b" main(" not in text:
                continue
            for match in style.declared.finditer(text):
                kind, name = match[1].decode(), match[2].decode()
                call = f"{style.destroyers[kind]}({name})"
                if call.encode() not in text and _leaks(masking.blank_literals(text), match, style):
                    message = Text(
                        f"The example creates `{name}` and never destroys it. Call `{call}`.",
                        f"示例创建了 `{name}` 却没有释放。请调用 `{call}`。",
                    )
                    yield Hit(place.path, line_at(data, start + match.start()), message)


def _leaks(code: bytes, declared: re.Match[bytes], style: Handles) -> bool:
    """Whether the handle is created, and goes nowhere but into null checks and the API's own calls."""
    name, created = declared[2], False
    for at in find_word(code, name, declared.start(2)):
        end, statement = at + len(name), code.rfind(b";", 0, at) + 1
        opening = outline.opening(code, at, statement)
        callee = _CALLEE.search(code, max(statement, opening - 80), opening) if code[opening] == ord("(") else None
        if _HARMLESS_AFTER.match(code, end):
            continue
        value = _VALUE.match(code, end)
        creator = value[1] if value else callee[1] if callee and code[at - 1] == ord("&") else b""
        if style.creators.match(creator):
            created = True
        elif not (callee and callee[1].startswith(style.api)):
            return False
    return created
