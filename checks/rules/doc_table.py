"""A row of a table has more or fewer cells than the header, so its text shows under the wrong column or not at all.

In an HTML table the usual cause is a `rowspan` that was not changed when a row was added or removed. In a Markdown
table it is a `|` inside a cell, and the renderer drops what comes after the last column. A Markdown row that is
merely short is filled with empty cells, and is left alone. One finding is given for each table.

## Bad

```html
<tr><td rowspan="1">ACLNN_ERR_PARAM_INVALID</td><td>The dtype is not supported.</td></tr>
<tr><td>The rank is above 8.</td></tr>
```

## Good

```html
<tr><td rowspan="2">ACLNN_ERR_PARAM_INVALID</td><td>The dtype is not supported.</td></tr>
<tr><td>The rank is above 8.</td></tr>
```
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from checks.context import Context
from checks.docs.markup import markup_of
from checks.layout import Place
from checks.rule import FileRule, Hit
from checks.rules._text import line_at
from checks.text import Text

_HTML_TABLE = re.compile(rb"<table\b(?:[^<]++|<(?!/?table\b))*+</table>")
_RULER = re.compile(rb"\n[ \t]*+(?=[|:-])(?=[^\n|]*+\|)(?=[^\n-]*+-)[-|: \t]++(?=\n)((?:\n[ \t]*+\|.*)+)")
_PIPE = re.compile(rb"(?<!\\)\|")


class DocTable(FileRule):
    id = "doc-table"
    severity = "P3"
    title = Text("A table's row does not fit its header", "表格某行的列数与表头不一致")

    def examines(self, place: Place) -> bool:
        return place.is_markdown

    def check(self, context: Context, place: Place) -> Iterator[Hit]:
        markup = markup_of(context, place.path)
        for table in _HTML_TABLE.finditer(markup):
            if b"<th" in table[0] and not _is_plainly_even(table[0]):
                yield from _uneven_html(place.path, table[0].decode(), line_at(markup, table.start()))
        for table in _RULER.finditer(markup):
            yield from _overlong_row(place.path, context.require(place.path), table)


def _is_plainly_even(table: bytes) -> bool:
    """Spares most tables the reading of their cells."""
    counts = {row.count(b"</td>") + row.count(b"</th>") for row in table.split(b"</tr>")[:-1]}
    return len(counts) == 1 and b"span=" not in table


def _uneven_html(path: str, source: str, line: int) -> Iterator[Hit]:
    from checks.docs.blocks import Table, plain  # slow to load, and most reviews have no page

    table = Table(source, line, 0, "")
    header, *rows = [*table.rows()] or [[]]
    for above, row in zip([header, *rows], rows, strict=False):
        # A row of one spanning cell is a way to label the rows below it.
        is_label = len(row) == 1 and "rowspan" in table.source.split("\n")[row[0].line - table.line]
        if len(row) != len(header) and not is_label:
            own = [cell for cell in row if not any(cell is other for other in above)] or row
            advice = Text("Add or remove a cell.", "请增删单元格。")
            if "rowspan" in table.source:
                advice = Text("Correct the `rowspan` above it, or the cells.", "请改正上方的 `rowspan` 或单元格。")
            message = Text(
                f"This row fills {len(row)} of the table's columns, but the header has {len(header)}. {advice.en}",
                f"此行占 {len(row)} 列，而表头有 {len(header)} 列。{advice.zh}",
            )
            yield Hit(path, own[0].line, message, facets=frozenset({f"{path} {plain(header[0].source)} {len(header)}"}))
            return


def _overlong_row(path: str, data: bytes, table: re.Match[bytes]) -> Iterator[Hit]:
    columns = len(table[0][: table.start(1) - table.start()].strip().strip(b"|").split(b"|"))
    for number, row in enumerate(data[table.start(1) + 1 : table.end()].split(b"\n")):
        cells = _PIPE.split(row.strip().removeprefix(b"|"))
        if row.lstrip().startswith(b"|") and any(cell.strip() and b"<!--" not in cell for cell in cells[columns:]):
            message = Text(
                f"This row has more cells than the header's {columns}, and the rest is not shown. "
                "Write a `|` inside a cell as `\\|`, or remove the extra cell.",
                f"此行的单元格多于表头的 {columns} 列，多出的内容不会显示。"
                "请把单元格内的 `|` 写成 `\\|`，或删去多余的单元格。",
            )
            yield Hit(path, line_at(data, table.start(1) + 1) + number, message)
            return
