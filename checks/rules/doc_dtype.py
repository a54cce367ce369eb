"""The docs and the code disagree on a parameter's dtypes, or the docs state a restriction that nothing enforces.

A dtype that is documented and refused breaks callers who follow the docs; one that is accepted and undocumented
is either unusable or untested. An operator's README is compared with its definition and tiling, and an API page
with that API's checks, product by product. A dtype that depends on a mode or on another parameter is not reported.

## Bad

```cpp
// docs: self supports FLOAT, FLOAT16, BFLOAT16
static const std::initializer_list<DataType> SUPPORT_LIST = {DataType::DT_FLOAT, DataType::DT_FLOAT16};
OP_CHECK_DTYPE_NOT_SUPPORT(self, SUPPORT_LIST, return false);
```

## Good

```cpp
// docs: self supports FLOAT, FLOAT16
static const std::initializer_list<DataType> SUPPORT_LIST = {DataType::DT_FLOAT, DataType::DT_FLOAT16};
OP_CHECK_DTYPE_NOT_SUPPORT(self, SUPPORT_LIST, return false);
```
"""

from __future__ import annotations

from collections.abc import Iterable

from checks.context import Context
from checks.contract.mismatches import Mismatch, mismatches
from checks.contract.model import describe_dtypes
from checks.contract.pairs import bears_on_contract, pairs
from checks.layout import Place
from checks.rule import Hit, OperatorRule
from checks.rules._limits import Words, grouped_hits
from checks.text import Text


class DocDtype(OperatorRule):
    id = "doc-dtype"
    severity = "P1"
    default = False
    title = Text("Docs and code disagree on dtypes", "文档与代码支持的数据类型不一致")

    def examines(self, place: Place) -> bool:
        return bears_on_contract(place)

    def check(self, context: Context, operator: str) -> Iterable[Hit]:
        for pair in pairs(context, operator):
            found = [one for sides in pair.sides("dtype") for one in mismatches(sides)]
            yield from grouped_hits(pair, found, describe_dtypes, _message)


def _message(mismatch: Mismatch, words: Words) -> Text:
    names, doc, where = words
    disputed = describe_dtypes(mismatch.values)
    if mismatch.direction == "rejected":
        enforced = describe_dtypes(mismatch.enforced.values)
        return Text(
            f"{doc} promises {disputed} for {names}{where.en}, but the code accepts only {enforced}. "
            "Correct the doc or add support.",
            f"{doc} 写明 {names} {where.zh}支持 {disputed}，但代码只接受 {enforced}。请修正文档或补充支持。",
        )
    documented = describe_dtypes(mismatch.documented.values)
    return Text(
        f"The code accepts {disputed} for {names}{where.en}, but {doc} allows only {documented}. "
        "Document the support or remove it.",
        f"代码{where.zh}接受 {names} 为 {disputed}，但 {doc} 只允许 {documented}。请补充文档或去掉该支持。",
    )
