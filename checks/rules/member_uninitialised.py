"""A class in host code leaves a number, a flag or a pointer among its members without a first value.

Such a member holds garbage until it is set, so a path that skips the assignment gives a tiling that differs from run to
run. The libraries' static check asks for a value in the declaration or in the constructor. Only classes that have a
constructor, and structures that give some members a value and not others, are looked at. A plain structure is usually
zeroed as a whole.

## Bad

```cpp
class BlendTiling {
public:
    explicit BlendTiling(gert::TilingContext* context) : context_(context) {}
private:
    gert::TilingContext* context_;
    int64_t tailRows_;
};
```

## Good

```cpp
int64_t tailRows_ = 0;
```
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from checks.context import Context
from checks.cpp.declarations import Declaration, Record
from checks.cpp.file import CppFile, cpp_file
from checks.cpp.numbers import NUMBERS
from checks.cpp.source import find_word, has_word
from checks.layout import Place
from checks.rule import FileRule, Hit
from checks.rules._code import is_built_for_host
from checks.rules._text import limited
from checks.text import Text

_SCALARS = re.compile(rb"bool|(?:ge|op)::(?:DataType|Format)|.*\*")
_CALLS_A_METHOD = re.compile(rb"[{;]\s*+(?:this->)?[A-Z][a-z]\w*+\(")  # which may set any member
_MAX_NAMED = 4


class MemberUninitialised(FileRule):
    id = "member-uninitialised"
    severity = "P3"
    title = Text("A member has no first value", "成员变量未初始化")
    default = False

    def examines(self, place: Place) -> bool:
        return is_built_for_host(place)

    @limited
    def check(self, context: Context, place: Place) -> Iterator[Hit]:
        file = cpp_file(context, place.path)
        known = file.source.declarations
        members: dict[Record, list[Declaration]] = {}
        for each in known.all if known.records else ():
            is_variable = each.follows in b";={" and not each.is_listed and known.role(each) == "outer"
            if is_variable and _is_scalar(each) and (record := known.record_at(each.at)):
                members.setdefault(record, []).append(each)
        for record, scalars in members.items():
            if unset := _unset(file, record, scalars):
                yield _hit(file, record, unset)


def _is_scalar(member: Declaration) -> bool:
    is_plain = b"static" not in member.qualifiers and b"&" not in member.marks
    return is_plain and (member.type in NUMBERS or bool(_SCALARS.fullmatch(member.type)))


def _unset(file: CppFile, record: Record, scalars: list[Declaration]) -> list[Declaration]:
    bare = [each for each in scalars if each.follows == b";"]
    if not bare:
        return []
    code, known = file.source.code, file.source.declarations
    constructors = []
    for at in find_word(code, record.name, record.start, record.end):
        if code[at + len(record.name)] != ord("(") or code[at - 1] == ord("~") or file.function_at(at):
            continue
        if extent := known.extent_at(at):
            constructors.append(code[extent.parameters : extent.end])
        elif b"=" not in code[code.find(b")", at) : code.find(b";", at)]:
            return []  # defined elsewhere
    if not constructors and len(bare) == len(scalars):
        return []
    done = b" ".join(constructors)
    return [] if _CALLS_A_METHOD.search(done) else [each for each in bare if not has_word(done, each.name)]


def _hit(file: CppFile, record: Record, unset: list[Declaration]) -> Hit:
    names = [f"`{each.name.decode()}`" for each in unset[:_MAX_NAMED]]
    more, owner = len(unset[_MAX_NAMED:]), record.name.decode()
    message = Text(
        f"`{owner}` gives no first value to {', '.join(names)}{f' and {more} more' if more else ''}. "
        "Initialise each where it is declared.",
        f"`{owner}` 的成员 {'、'.join(names)}{f' 等 {len(unset)} 个' if more else ''}没有初始值。请在声明处初始化。",
    )
    facets = frozenset(f"{owner} {each.name.decode()}" for each in unset)
    return Hit(file.path, file.line(unset[0].at), message, facets=facets)
