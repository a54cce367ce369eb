"""The doc rules through `opbot review`: they blame a change for what it brings in, on either side."""

import json

import pytest

from tests.support import operators as op
from tests.support.repos import LocalRepo

CHECK = 'OP_CHECK_IF(left->GetDimNum() > {}, OP_LOGE(context, "bad"), return ge::GRAPH_FAILED);'
LIMIT = "- x1不超过8维。"
AGREED = {op.README: op.readme(LIMIT), op.DEFINITION: op.definition(), op.INFERSHAPE: op.infershape(CHECK.format(8))}


def reviewed(tmp_path, base, change):
    repo = LocalRepo(tmp_path / "repo")
    repo.commit(base)
    repo.commit(change)
    _, out, _ = repo.review("--rule", "doc-rank", "--rule", "doc-dtype", "--rule", "doc-product")
    return json.loads(out)


def places(result):
    return [(finding["rule"], finding["path"]) for finding in result["findings"]]


@pytest.mark.parametrize(
    ("rule", "path", "text"),
    [
        ("doc-rank", op.README, op.readme("- x1不超过6维。")),
        ("doc-rank", op.INFERSHAPE, op.infershape(CHECK.format(6))),
        ("doc-dtype", op.README, op.readme(LIMIT, dtypes="FLOAT")),
        ("doc-dtype", op.DEFINITION, op.definition("ge::DT_FLOAT")),
        ("doc-product", op.README, op.readme(LIMIT, a2="×")),
        ("doc-product", op.DEFINITION, op.definition(configs=["ascend950"])),
    ],
    ids=lambda value: value if len(value) < 60 else "",
)
def test_the_finding_stands_in_the_file_that_changed(tmp_path, rule, path, text):
    assert places(reviewed(tmp_path, AGREED, {path: text})) == [(rule, path)]


def test_mending_part_of_an_old_difference_brings_in_nothing(tmp_path):
    base = {**AGREED, op.README: op.readme(LIMIT, dtypes="FLOAT16、FLOAT、INT8、BOOL")}
    assert places(reviewed(tmp_path, base, {op.README: op.readme(LIMIT, dtypes="FLOAT16、FLOAT、BOOL")})) == []


def test_a_new_operator_may_tick_a_product_that_is_served_from_outside(tmp_path):
    change = {**AGREED, op.DEFINITION: op.definition(configs=["ascend950"])}
    assert places(reviewed(tmp_path, {"README.md": "# Library\n"}, change)) == []


def test_a_page_with_bare_carriage_returns_is_skipped_and_not_passed(tmp_path):
    result = reviewed(tmp_path, AGREED, {op.README: op.readme("- x1不超过6维。").replace("\n", "\r")})
    assert [skip["path"] for skip in result["skipped"] if "CR alone" in skip["reason"]] == [op.README]
