"""An example calls an API with arguments that do not fit its declaration.

Either their number is wrong, so the example does not compile; or two that bear the names of parameters stand in each
other's place, which compiles without a word.

## Bad

```cpp
// aclnnStatus aclnnBlendGetWorkspaceSize(const aclScalar* beta, const aclScalar* alpha, ...);
ret = aclnnBlendGetWorkspaceSize(alpha, beta, out, &workspaceSize, &executor);
```

## Good

```cpp
ret = aclnnBlendGetWorkspaceSize(beta, alpha, out, &workspaceSize, &executor);
```
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from checks.context import Context
from checks.cpp import masking
from checks.cpp.outline import split_commas
from checks.cpp.parentheses import closing
from checks.layout import Place
from checks.rule import FileRule, Hit, Note
from checks.rules._examples import api_headers, examples, may_hold_examples
from checks.rules._text import line_at
from checks.text import Text

_MAX_CALLS = 20


class ExampleCall(FileRule):
    id = "example-call"
    severity = "P2"
    title = Text("An example's call does not fit the declaration", "示例的调用与函数声明不符")

    def examines(self, place: Place) -> bool:
        return place.operator is not None and may_hold_examples(place)

    def check(self, context: Context, place: Place) -> Iterator[Hit]:
        for example in examples(context, place.path):
            for call in islice(example.template.first_stage.finditer(example.code), _MAX_CALLS):
                declaration = re.compile(rb"Status\s+%s\s*\(([^()=]*)\)\s*;" % call[1])
                found = [
                    (header.path, line_at(text, match.start()), match[1])
                    for header, text in api_headers(context, place).items()
                    if call[1] in text
                    for match in declaration.finditer(masking.blank_literals(text))
                ]
                inside = example.code[call.end() : closing(example.code, call.end())].replace(b"->", b".")
                if len(found) != 1 or declaration.search(example.code) or re.search(rb"[<>#]", inside):
                    continue
                path, line, parameters = found[0]
                if message := _misfit(call[1].decode(), split_commas(inside), split_commas(parameters)):
                    note = Note(path, line, Text("the declaration", "函数声明"))
                    yield Hit(place.path, example.line(call.start()), message, related=(note,))


def _misfit(function: str, arguments: list[bytes], parameters: list[bytes]) -> Text | None:
    if len(arguments) != len(parameters):
        return Text(
            f"`{function}` takes {len(parameters)} arguments, and the example gives {len(arguments)}. "
            "Correct the call.",
            f"`{function}` 需要 {len(parameters)} 个参数，示例传入了 {len(arguments)} 个。请改正调用。",
        )
    pairs = [
        (argument.strip().decode(), parameter.replace(b"*", b" ").strip().rpartition(b" ")[2].decode())
        for argument, parameter in zip(arguments, parameters, strict=True)
    ]
    placed = set(pairs)
    for given, wanted in pairs:
        if given != wanted and (wanted, given) in placed:
            return Text(
                f"The example passes `{given}` to `{function}` as `{wanted}`, and the other way round. Swap them.",
                f"示例把 `{given}` 作为 `{wanted}` 传给了 `{function}`，两者的位置反了。请交换。",
            )
    return None
