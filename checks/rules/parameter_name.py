"""A function's declaration and its definition give a parameter different names.

Callers read the declaration, so they may pass `baseM` where the body means `baseN`; the libraries' static check refuses
the difference. Where the same names stand in another order, the finding is P2. Overloads are told apart by their types.

## Bad

```cpp
int64_t FullLoadRows(uint64_t baseM);
int64_t BlendTiling::FullLoadRows(uint64_t baseN) { ... }
```

## Good

```cpp
int64_t FullLoadRows(uint64_t baseN);
```
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from checks.context import Context
from checks.cpp.declarations import closing_parenthesis
from checks.cpp.function import Function, Parameter, read_parameters
from checks.cpp.outline import Extent
from checks.cpp.types import Found, types_in
from checks.layout import Place
from checks.rule import FileRule, Hit, Note
from checks.rules._code import identity, is_built_for_host
from checks.rules._text import limited
from checks.text import Text

_MAX_OVERLOADS = 20
_ENDS_BODILESS = re.compile(rb"\)[\w\s]*;")


class ParameterName(FileRule):
    id = "parameter-name"
    severity = "P3"
    title = Text("A parameter has two names", "声明与定义的参数名不一致")

    def examines(self, place: Place) -> bool:
        return is_built_for_host(place)

    @limited
    def check(self, context: Context, place: Place) -> Iterator[Hit]:
        types = types_in(context, place.path)
        for function, extent in zip(types.file.functions, types.file.source.extents, strict=True):
            if extent.owner:
                continue
            name = function.name.encode()
            declared = types.declared(name, function.owner.encode()) or types.globals(name)
            if len(declared) > _MAX_OVERLOADS:
                continue
            alike = [
                (each, parameters)
                for each in declared
                if (parameters := _prototype(each)) and _kinds(parameters) == _kinds(function.parameters)
            ]
            if len(alike) == 1 and (hit := _difference(function, extent, *alike[0])):
                yield hit


def _prototype(found: Found) -> list[Parameter]:
    """The parameters of a declaration that has no body."""
    code, declaration = found.file.source.code, found.declaration
    if declaration.follows != b"(" or found.file.source.declarations.extent_at(declaration.at):
        return []
    opening = code.index(b"(", declaration.at)
    close = closing_parenthesis(code, opening, len(code))
    return read_parameters(code[opening + 1 : close]) if _ENDS_BODILESS.match(code, close) else []


def _kinds(parameters: list[Parameter]) -> list[str]:
    return [identity(each.type.replace("[[maybe_unused]]", "").replace("const", "")) for each in parameters]


def _difference(function: Function, extent: Extent, found: Found, declared: list[Parameter]) -> Hit | None:
    pairs = [
        (there.name, here.name)
        for there, here in zip(declared, function.parameters, strict=True)
        if there.name and here.name and there.name != here.name
    ]
    if not pairs:
        return None
    english = ", ".join(f"`{here}` is declared as `{there}`" for there, here in pairs[:3])
    chinese = "，".join(f"`{here}` 在声明中为 `{there}`" for there, here in pairs[:3])
    message = Text(
        f"In `{function.name}`, {english}. Give the declaration the same names.",
        f"`{function.name}` 的参数 {chinese}。请将声明中的参数名改为与定义一致。",
    )
    is_swapped = {there for there, _ in pairs} == {here for _, here in pairs}
    note = Note(found.file.path, found.file.line(found.declaration.at), Text("the declaration", "函数声明"))
    file = function.file
    return Hit(
        file.path, function.line, message, file.line(extent.parameters), (note,), severity="P2" if is_swapped else None
    )
