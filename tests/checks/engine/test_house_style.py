"""A project that is not one of the library's is not held to its conventions."""

import pytest

from checks.registry import rule_ids
from tests.support.repos import LocalRepo
from tests.support.rules import cann_profile

INDEX, GUIDE = "docs/zh/op_list.md", "docs/guide.md"
BARE_FENCE = {GUIDE: "```\nmake\n```\n"}
FOUND = [("fence-language", GUIDE, 1)]


@pytest.mark.parametrize(
    ("base", "change", "arguments", "places"),
    [
        pytest.param({}, {}, (), [], id="another project"),
        pytest.param({INDEX: "# Operators\n"}, {}, (), FOUND, id="the library"),
        pytest.param({INDEX: "# Operators\n"}, {INDEX: None}, (), FOUND, id="a change cannot opt out"),
        pytest.param({".opbot.yaml": "checks: {rules: {fence-language: on}}\n"}, {}, (), FOUND, id="opted in"),
        pytest.param({}, {}, ("--rule", "fence-language"), FOUND, id="asked for"),
    ],
)
def test_a_review_holds_only_the_library_to_its_style(tmp_path, base, change, arguments, places):
    repo = LocalRepo(tmp_path)
    repo.commit({"notes.txt": "x\n", **base})
    repo.commit(BARE_FENCE | change)
    assert repo.review(*arguments).places() == places


def test_a_cached_scan_notices_the_marker(tmp_path):
    repo = LocalRepo(tmp_path / "repo")
    repo.commit(BARE_FENCE)
    assert repo.scan().places() == []
    repo.commit({INDEX: "# Operators\n"})
    assert repo.scan().places() == FOUND


def test_the_house_rules_exist():
    assert set(cann_profile().section("house")["rules"]) <= set(rule_ids())
