"""A fenced code block in a Markdown page is never closed, or does not name its language.

A block whose closing fence is missing swallows the headings and tables after it, up to the end of the next block. The
sign of it is an opening fence, one with a language, inside a block. One that is left open at the end of the page, with
nothing but code in it, or at the end of a list item, renders well and is left alone.

A block with no language is not highlighted, and the library's writing rules ask for one; `text` serves for output and
pseudocode. That is reported once a page.

## Bad

````markdown
```
bash build.sh --pkg
```
````

## Good

````markdown
```bash
bash build.sh --pkg
```
````
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from checks.context import Context
from checks.cpp.lazy import lazy_pattern
from checks.layout import Place
from checks.rule import FileRule, Hit
from checks.rules._text import line_at
from checks.text import Text

_FENCE = lazy_pattern(rb"(```++)([^`\n]*+)(?=\n)")
_BEFORE_FENCE = lazy_pattern(rb"[ \t>]*+(?:(?:[-*+]|\d+\.)[ \t]++)?")
_NOT_CODE = lazy_pattern(rb"```|\n(?:## |\| |<!--)")


class Block(NamedTuple):
    start: int
    language: bytes
    swallows_text: bool


class DocFence(FileRule):
    id = "doc-fence"
    severity = "P3"
    title = Text("A code block is not closed, or names no language", "代码块未闭合或未标注语言")

    def examines(self, place: Place) -> bool:
        return place.is_markdown

    def check(self, context: Context, place: Place) -> Iterator[Hit]:
        data = context.require(place.path)
        blocks = list(_blocks(data))
        bare = [block for block in blocks if not block.language and not _continues_quote(data, block.start)]
        if unclosed := next((block for block in blocks if block.swallows_text), None):
            if data[unclosed.start - 1 : unclosed.start] in b"\n":  # in a list or a quote, a block ends with the item
                yield _unclosed(place.path, data, unclosed)
        elif bare:
            more = len(bare) - 1
            others = Text(f" The page has {more} more like it.", f"本页另有 {more} 处。") if more else Text("", "")
            message = Text(
                f"This code block names no language.{others.en} "
                "Write one after the fence, such as `cpp`, `bash` or `text`.",
                f"此代码块未标注语言。{others.zh}请在围栏后写明，如 `cpp`、`bash` 或 `text`。",
            )
            yield Hit(place.path, line_at(data, bare[0].start), message, facets=frozenset({place.name}))


def _continues_quote(data: bytes, fence: int) -> bool:
    """Indented right below a quote, the backticks are more of its text."""
    line = data.rfind(b"\n", 0, fence)
    is_indented = line > 0 and fence - line > 4 and data[line:fence].isspace()
    return is_indented and data.startswith(b">", data.rfind(b"\n", 0, line) + 1)


def _unclosed(path: str, data: bytes, block: Block) -> Hit:
    following = data.find(b"```", data.find(b"\n", block.start))
    if following > 0 and data[following - 1] not in b" \t\n" and data.startswith(b"```\n", following):
        message = Text(
            "This fence is not on a line of its own, so it closes nothing and shows in the code. Move it down.",
            "此围栏没有独占一行，不会结束代码块，还会显示在代码里。请把它移到下一行。",
        )
        return Hit(path, line_at(data, following), message, severity="P2")
    message = Text(
        "This fence opens a code block that is not closed, so what follows the code shows as code too. "
        "Add the closing fence.",
        "此处开始的代码块没有闭合，代码之后的内容也会显示为代码。请补上结束围栏。",
    )
    return Hit(path, line_at(data, block.start), message, severity="P2")


def _blocks(data: bytes) -> Iterator[Block]:
    start, ticks, language = 0, b"", b""
    for fence in _FENCE.finditer(data):
        line = data.rfind(b"\n", 0, fence.start()) + 1
        if len(fence[1]) < len(ticks) or not _BEFORE_FENCE.fullmatch(data, line, fence.start()):
            continue
        word = fence[2].strip()
        if ticks:
            yield Block(start, language, swallows_text=bool(word))
        start, ticks, language = fence.start(), fence[1] if word or not ticks else b"", word
    if ticks:
        yield Block(start, language, swallows_text=bool(_NOT_CODE.search(data, start + len(ticks))))
