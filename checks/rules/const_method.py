"""A method in host or API code changes nothing in its object, and is not marked `const`.

The libraries' static check reports it, and a `const` method cannot call it. The rule speaks only where the mark is sure
to compile and to be true: the method is neither virtual nor overloaded, every base class is in the repository, and all
that it does with members is to read numbers, call `const` methods and call getters through pointers.

## Bad

```cpp
bool BlendTiling::IsSmall() { return rows_ < MAX_SMALL_ROWS; }
```

## Good

```cpp
bool BlendTiling::IsSmall() const { return rows_ < MAX_SMALL_ROWS; }
```
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from checks.context import Context
from checks.cpp.declarations import closing_parenthesis
from checks.cpp.function import Function
from checks.cpp.types import Found, Types, types_in
from checks.layout import Place
from checks.rule import FileRule, Hit
from checks.rules._code import is_built_for_host
from checks.rules._text import limited
from checks.rules._usage import is_plain_type
from checks.text import Text

_USE = re.compile(
    rb"(?<![\w.:])(?<!->)(?!return\b)(?:this->)?([A-Za-z_]\w*+)((?:\.\w++|->\w++|\[[^][]*+\])*+)\s*+"
    rb"(\+\+|--|(?:[-+*/%|&^]|<<|>>)?=(?!=)|[(,)\[])?"
)
_GETTER = re.compile(rb"->(?:Get|get_|Is)\w*$")
_BINDS_OR_STEPS = re.compile(rb"(?:(?<!&)&|\+\+|--|& ?\w++ =\s*+)$")
_AFTER_A_MACRO = re.compile(rb"[A-Z_]{4}\(\s*+$")  # as the context that a log or a check takes first
_MARKED_CONST = re.compile(rb"\)\s*+const")
_MARKED = re.compile(rb"\)\s*+(?:const|override|final|noexcept|&)")


class ConstMethod(FileRule):
    id = "const-method"
    severity = "P3"
    title = Text("A method that could be const", "可以声明为 const 的成员函数")
    added_only = True

    def examines(self, place: Place) -> bool:
        return is_built_for_host(place)

    @limited
    def check(self, context: Context, place: Place) -> Iterator[Hit]:
        types = types_in(context, place.path)
        for function, extent in zip(types.file.functions, types.file.source.extents, strict=True):
            if _MARKED.match(types.file.source.code, extent.parameters) or b";" not in function.code:
                continue
            if _is_free_to_change(types, function) and function.is_within_limits and _only_reads(types, function):
                message = Text(
                    f"`{function.name}` changes no member. Mark it `const`, in its declaration too.",
                    f"`{function.name}` 不修改任何成员。请在声明和定义处加上 `const`。",
                )
                yield Hit(place.path, function.line, message, key=f"{function.owner} {function.name}")


def _is_free_to_change(types: Types, function: Function) -> bool:
    """Whether it is a plain method whose signature nothing else depends on."""
    owner, name = function.owner.encode(), function.name.encode()
    declared = types.declared(name, owner) if owner else []
    if len(declared) != 1 or name == owner:
        return False
    declaration = declared[0].declaration
    if declaration.marks.strip() or b"virtual" in declaration.qualifiers or b"static" in declaration.qualifiers:
        return False
    bases = list(types.lineage(owner))[1:]
    if any(base not in types.bases or types.declared(name, base) for base in bases):
        return False
    return not _is_followed_by(declared[0], _MARKED) and b"&%b::%b" % (owner, name) not in types.file.source.code


def _is_followed_by(method: Found, mark: re.Pattern[bytes]) -> bool:
    code = method.file.source.code
    return bool(mark.match(code, closing_parenthesis(code, code.index(b"(", method.declaration.at), len(code))))


def _only_reads(types: Types, function: Function) -> bool:
    source = types.file.source
    for use in _USE.finditer(source.code, function.start, function.end):
        members = types.members(function.owner.encode(), use[1])
        is_safe = _reads(types, use, members) if members else not _may_hide_a_member(types, use)
        if not is_safe and (use[0].startswith(b"this") or not source.declarations.local(use[1], use.start() + 1)):
            return False
    return b"#" not in source.uncommented[function.start : function.end]


def _reads(types: Types, use: re.Match[bytes], members: list[Found]) -> bool:
    member, (_, path, follows) = members[0].declaration, use.groups()
    if member.follows == b"(":
        return all(b"static" in each.declaration.qualifiers or _is_followed_by(each, _MARKED_CONST) for each in members)
    if member.is_constant and b"*" not in member.marks:
        return True
    if follows == b"(":
        return bool(_GETTER.search(path))
    before = use.string[max(0, use.start() - 80) : use.start()]
    if follows not in (None, b",", b")") or _BINDS_OR_STEPS.search(before):
        return False
    is_passed = follows is not None and before.rstrip()[-1:] in b"(,"
    if b"*" in member.marks and not path:
        return not is_passed or bool(_AFTER_A_MACRO.search(before))
    return not is_passed and is_plain_type(types.file, types.of(use.start(), use.end(2)))


def _may_hide_a_member(types: Types, use: re.Match[bytes]) -> bool:
    """Whether it is `this`, a macro of the file's own, or a member whose declaration was not understood."""
    name, path, follows = use.groups()
    if name.isupper():
        return types.file.source.macro(name.decode()) is not None
    is_variable = path or name.endswith(b"_") or follows not in (None, b"(", b",", b")")
    return name == b"this" or bool(is_variable and not types.globals(name))
