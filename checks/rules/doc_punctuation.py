"""Chinese text on a page has a half-width comma or semicolon, a mark typed twice, or brackets of two widths.

The library's writing rules ask for full-width marks in Chinese text. Only a mark with Chinese on both sides is judged,
and none in code or formulas. Each kind is reported once a page. Contributed operators (`experimental/`) are left alone.

## Bad

```markdown
可选输入, 不需要时传入空指针。。
```

## Good

```markdown
可选输入，不需要时传入空指针。
```
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from checks.context import Context
from checks.docs.markup import markup_of
from checks.layout import Place
from checks.rule import FileRule, Hit
from checks.rules._pages import PageKinds
from checks.rules._text import line_at, quote_text
from checks.text import Text

_HAN = r"[\xe4-\xe9][\x80-\xbf]{2}"
_KINDS = {
    re.compile(rf"[,;](?<={_HAN}.) ?(?={_HAN})".encode()): Text(
        "has a half-width mark in Chinese text. Use the full-width one", "在中文里使用了半角标点，请改为全角"
    ),
    re.compile("。(?:。(?!。)(?<!。。。)|，)|，(?:，|。)|、(?:、|，|。)|；。|：：".encode()): Text(
        "has two marks together. Remove one", "连用了两个标点，请删去一个"
    ),
    re.compile(r"（(?:(?!（|）)[^()\[\n]){1,200}+\)".encode()): Text(
        "closes a full-width bracket with a half-width one. Use `）`", "用半角括号闭合了全角括号，请改为 `）`"
    ),
}
_AROUND = 9  # bytes


class DocPunctuation(FileRule):
    id = "doc-punctuation"
    severity = "P3"
    title = Text("Wrong punctuation in Chinese text", "中文标点有误")
    default = False

    def examines(self, place: Place) -> bool:
        return place.is_markdown

    def check(self, context: Context, place: Place) -> Iterator[Hit]:
        if context.profile.view(PageKinds).is_informal(place.path):
            return
        data, markup = context.require(place.path), markup_of(context, place.path)
        for pattern, fault in _KINDS.items():
            found = [match for match in pattern.finditer(markup) if data[match.end() - 1] == markup[match.end() - 1]]
            if not found:
                continue
            end, more = found[0].end(), len(found) - 1
            around = data[max(0, end - 2 * _AROUND) : end + _AROUND].decode(errors="ignore")
            shown = quote_text(" ".join(around.split()))
            others = Text(f" The page has {more} more.", f"本页另有 {more} 处。") if more else Text("", "")
            message = Text(f"{shown} {fault.en}.{others.en}", f"{shown} {fault.zh}。{others.zh}")
            yield Hit(place.path, line_at(data, end - 1), message, facets=frozenset({f"{place.name}|{fault.en}"}))
