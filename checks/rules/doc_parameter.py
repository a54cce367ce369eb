"""An API page's parameter table names a parameter that the prototype on the same page does not have.

Readers match the table to the prototype by name. A row that is misspelt, or was copied from another API, leaves one
parameter undescribed and describes another that does not exist.

## Bad

```markdown
aclnnStatus aclnnBlendGetWorkspaceSize(const aclTensor* self, aclTensor* out, ...)

| 参数名 | 输入/输出 |
|---|---|
| x | 输入 |
```

## Good

```markdown
| self | 输入 |
```
"""

from __future__ import annotations

from collections.abc import Iterator

from checks.context import Context
from checks.contract.pairs import documents, is_contract_doc
from checks.contract.signatures import Prototype, documented_prototypes
from checks.contract.vocabulary import Vocabulary
from checks.docs.page import Row
from checks.layout import Place
from checks.rule import Hit, Note, OperatorRule
from checks.text import Text


class DocParameter(OperatorRule):
    id = "doc-parameter"
    severity = "P3"
    title = Text("A parameter table differs from the page's prototype", "参数表与函数原型中的参数名不一致")

    def examines(self, place: Place) -> bool:
        return is_contract_doc(place)

    def check(self, context: Context, operator: str) -> Iterator[Hit]:
        vocabulary = context.profile.view(Vocabulary)
        for doc in documents(context, operator):
            shown = list(documented_prototypes(doc.page, vocabulary))
            for section in doc.page.sections:
                named = [prototype for prototype in shown if prototype.name == section.interface]
                if len(named) == 1 and all(parameter.name for parameter in named[0].parameters):
                    yield from _strangers(named[0], section.rows)


def _strangers(prototype: Prototype, rows: list[Row]) -> Iterator[Hit]:
    """Only where a parameter is left without a row, too: other rows may describe a structure's fields."""
    names, described = [parameter.name for parameter in prototype.parameters], {row.name for row in rows}
    strangers = [row for row in rows if row.name not in names]
    missing = [parameter for parameter in prototype.parameters if parameter.name not in described]
    if not strangers or not missing or len(strangers) > len(missing) + 1:  # the last: another function's table
        return
    listed, lacking = (", ".join(f"`{each.name}`" for each in side) for side in (strangers, missing))
    message = Text(
        f"The table describes {listed}, but the prototype of `{prototype.name}` has {lacking}. Use the same names.",
        f"参数表中是 {listed}，而 `{prototype.name}` 的函数原型中是 {lacking}。请使用相同的参数名。",
    )
    path = prototype.place.path
    note = Note(path, missing[0].line, Text("the prototype", "函数原型"))
    facets = frozenset(f"{prototype.name}|{row.name}" for row in strangers)
    yield Hit(path, strangers[0].line, message, related=(note,), facets=facets)
