"""An example releases one thing twice, which may crash it at the end.

Either the same call is written twice, mostly in place of the release of something else, or a tensor is destroyed by
itself and again with the list that owns it.

## Bad

```cpp
aclTensor* parts[] = {left, right};
aclTensorList* list = aclCreateTensorList(parts, 2);
aclDestroyTensor(left);
aclDestroyTensorList(list);
```

## Good

```cpp
aclDestroyTensorList(list);
```
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from checks.context import Context
from checks.layout import Place
from checks.rule import FileRule, Hit, Note
from checks.rules._examples import Example, examples, may_hold_examples
from checks.text import Text

_MAX_RELEASES = 300
_ELSEWHERE = re.compile(rb"[{}#=]|\breturn\b")


class ExampleRelease(FileRule):
    id = "example-release"
    severity = "P2"
    title = Text("An example releases one thing twice", "示例重复释放同一对象")
    default = False

    def examines(self, place: Place) -> bool:
        return may_hold_examples(place)

    def check(self, context: Context, place: Place) -> Iterator[Hit]:
        for example in examples(context, place.path):
            releases: dict[bytes, re.Match[bytes]] = {}
            for match in islice(example.template.release.finditer(example.code), _MAX_RELEASES):
                earlier, releases[match[1]] = releases.get(match[1]), match
                if earlier and not _ELSEWHERE.search(example.code, earlier.end(), match.start()):
                    name = match[1].decode()
                    message = Text(
                        f"`{name}` is released a second time. Remove this call, or correct the name.",
                        f"`{name}` 被重复释放。请删除此调用，或改正名称。",
                    )
                    note = Note(place.path, example.line(earlier.start()), Text("released here", "已在此释放"))
                    yield Hit(place.path, example.line(match.start()), message, related=(note,))
            yield from _owned(place.path, example, releases)


def _owned(path: str, example: Example, releases: dict[bytes, re.Match[bytes]]) -> Iterator[Hit]:
    code = example.code
    made = re.finditer(rb"\b(\w+) = %s\((\w+)" % example.template.list_creator, code)
    for match in islice(made, _MAX_RELEASES) if example.template.list_creator in code else ():
        lists = re.findall(rb"\b%s(?:\[\w*\])?\s*=?\s*\{([\w\s,]*)\}" % match[2], code[: match.start()])
        whole = releases.get(match[1])
        if not lists or not whole:
            continue
        twice = [
            part
            for name in dict.fromkeys(re.findall(rb"\w+", lists[-1]))
            if (part := releases.get(name))
            if not _ELSEWHERE.search(code, min(part.end(), whole.end()), max(part.start(), whole.start()))
        ]
        if twice:
            names, owner = ", ".join(f"`{part[1].decode()}`" for part in twice), match[1].decode()
            message = Text(
                f"Destroying the list `{owner}` destroys {names} too, so this is a second time. Destroy only the list.",
                f"释放列表 `{owner}` 时会一并释放 {names}，此处属于重复释放。请只释放列表。",
            )
            note = Note(path, example.line(whole.start()), Text("the list is destroyed here", "列表在此释放"))
            yield Hit(path, example.line(twice[0].start()), message, related=(note,), key=owner)
