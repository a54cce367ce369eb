"""Host or API code compares floating-point values with `==` or `!=`.

A value that was computed, or narrowed from `double`, is seldom exactly the constant that it is meant to be, and the
libraries' static check refuses the comparison. A test against a literal, such as the 0 of a divisor, is taken to
be exact on purpose, and so is a test of a value against itself, for NaN.

## Bad

```cpp
if (maxValue == DEFAULT_MAX) {
```

## Good

```cpp
if (Ops::Base::IsFloatEqual(maxValue, DEFAULT_MAX)) {
```
"""

from __future__ import annotations

from collections.abc import Iterator

from checks.context import Context
from checks.cpp.comparisons import Side, comparisons_in
from checks.cpp.file import cpp_file
from checks.cpp.numbers import NUMBERS
from checks.layout import Place
from checks.rule import FileRule, Hit
from checks.rules._code import identity, is_built_for_host, quote
from checks.rules._text import limited
from checks.text import Text


class FloatEquality(FileRule):
    id = "float-equality"
    severity = "P3"
    title = Text("Floating-point values are compared exactly", "浮点数直接判等")
    default = False
    added_only = True

    def examines(self, place: Place) -> bool:
        return is_built_for_host(place)

    @limited
    def check(self, context: Context, place: Place) -> Iterator[Hit]:
        for left, operator, right, at in comparisons_in(context, place.path):
            is_float = "float" in (NUMBERS[left.type].sort, NUMBERS[right.type].sort)
            if is_float and operator in ("==", "!=") and left.text != right.text and not _is_literal(left, right):
                test = quote(f"{left.text} {operator} {right.text}")
                message = Text(
                    f"{test} compares floating-point values exactly. Compare them within a tolerance.",
                    f"{test} 对浮点数直接判等。请改为在容差范围内比较。",
                )
                yield Hit(place.path, cpp_file(context, place.path).line(at), message, key=identity(test))


def _is_literal(*sides: Side) -> bool:
    return any(side.text.lstrip("-")[:1].isdigit() for side in sides)
