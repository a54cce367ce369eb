from checks.contract.changes import contract_changes
from tests.support import operators as op
from tests.support.rules import context_of

BASE = {op.README: op.readme(), op.DEFINITION: op.definition(), op.INFERSHAPE: op.infershape()}
CHECK = 'OP_CHECK_IF(left->GetDimNum() > 8, OP_LOGE(context, "bad"), return ge::GRAPH_FAILED);'


def changes(edits, language="en"):
    found = contract_changes(context_of(BASE), context_of({**BASE, **edits}), "math/blend", language)
    return {change.parameter: (change.changes, change.side) for change in found}


def test_a_change_in_the_code_alone():
    edits = {
        op.DEFINITION: op.definition("ge::DT_FLOAT16, ge::DT_FLOAT, ge::DT_INT32"),
        op.INFERSHAPE: op.infershape(CHECK),
    }
    assert changes(edits)["x1"] == (("dtypes + INT32", "rank limit none → 8"), "code")
    assert changes(edits, "zh")["x1"][0] == ("数据类型 + INT32", "维度数限制 无 → 8")


def test_the_side_says_whether_the_docs_followed():
    docs = {op.README: op.readme("- x1不超过8维。")}
    assert changes(docs) == {"x1": (("rank limit none → 8",), "docs")}
    assert changes({**docs, op.INFERSHAPE: op.infershape(CHECK)}) == {"x1": (("rank limit none → 8",), "both")}


def test_a_product_that_goes_takes_its_limits_along_silently():
    assert changes({op.DEFINITION: op.definition(configs=["ascend950"])}) == {None: (("products − Atlas A2",), "code")}


def test_moving_lines_changes_nothing():
    assert changes({path: "\n\n" + text for path, text in BASE.items()}) == {}
