"""A static function in a host or API source file is never called.

It is left over, and draws `-Wunused-function`, or it is a check that was written and never put to work. Inline
functions and templates, which draw no warning, are left alone, and so is a file that pastes names together in a macro.

## Bad

```cpp
static bool CheckFormat(const aclTensor* x) { ... }
static aclnnStatus CheckParams(const aclTensor* x) { return ACLNN_SUCCESS; }
```

## Good

```cpp
static aclnnStatus CheckParams(const aclTensor* x) { return CheckFormat(x) ? ACLNN_SUCCESS : ACLNN_ERR_PARAM_INVALID; }
```
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from checks.context import Context
from checks.cpp.file import cpp_file
from checks.cpp.source import has_word
from checks.layout import Place
from checks.rule import FileRule, Hit
from checks.rules._code import is_built_for_host
from checks.rules._text import limited
from checks.text import Text

_EXEMPT = re.compile(rb"inline|constexpr|template|unused|__attribute__")


class UnusedFunction(FileRule):
    id = "unused-function"
    severity = "P3"
    title = Text("A static function is never called", "静态函数未被调用")

    def examines(self, place: Place) -> bool:
        return is_built_for_host(place) and place.path.endswith((".cpp", ".cc"))

    @limited
    def check(self, context: Context, place: Place) -> Iterator[Hit]:
        file = cpp_file(context, place.path)
        source = file.source
        if b"##" in source.data:
            return
        for function, extent in zip(file.functions, source.extents, strict=True):
            head = source.code[extent.head : extent.parameters]
            if extent.owner or b"static " not in head or _EXEMPT.search(head) or not function.name.isidentifier():
                continue
            name = function.name.encode()
            if has_word(source.uncommented, name, extent.body, len(source.data)) or has_word(
                source.data, name, 0, extent.head
            ):
                continue
            if not function.name.isupper() and not any(
                name in each.source.data for each in file.with_headers() if each is not file
            ):
                message = Text(
                    f"`{function.name}` is never called. Call it where it was meant to be, or remove it.",
                    f"`{function.name}` 从未被调用。请在应当调用它的地方调用，或删除该函数。",
                )
                yield Hit(file.path, function.line, message)
