"""Owners from `.opbot.yaml` and from CODEOWNERS."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.domain.config import parse_settings
from bot.domain.errors import ConfigError
from bot.policy.owners.audit import audit
from bot.policy.owners.codeowners import from_codeowners
from bot.policy.owners.from_settings import from_settings
from bot.policy.owners.patterns import compile_pattern

REST = "repo-acme/ops"


def modules(text):
    return from_settings(parse_settings(text.encode()), "acme/ops")


def codeowners(text, config="maintainers: lead", name="CODEOWNERS"):
    return from_codeowners(text.encode(), name, parse_settings(config.encode()), "acme/ops")


def test_rows_are_sorted_and_carry_their_people_and_counts():
    ownership = modules("""
maintainers: [Lead]
modules:
  math: {paths: [math, common], approvers: [ada, lead], reviewers: [bo, ADA]}
  docs: {paths: ["*/*/README.md"], approvers: [cy], lgtm: 1, approve: 0}
""")
    docs, math, rest = ownership.modules_for(["math/a/a.cpp", "build.sh", "math/a/README.md", "common/x", "build.sh"])
    assert (docs.name, docs.files, docs.lgtm_required, docs.approve_required) == ("docs", ("math/a/README.md",), 1, 0)
    assert (docs.approvers, docs.reviewers) == (("cy", "Lead"), ("cy", "Lead"))
    assert (math.files, math.lgtm_required, math.approve_required) == (("common/x", "math/a/a.cpp"), 2, 1)
    assert (math.approvers, math.reviewers) == (("ada", "lead"), ("bo", "ADA", "lead"))
    assert (rest.name, rest.files, rest.approvers) == (REST, ("build.sh",), ("Lead",))


@pytest.mark.parametrize(
    ("paths", "file", "winner"),
    [
        (["math/mul"], "math/mul_no_nan/a.cpp", REST),
        (["math/mul"], "x/math/mul/a.cpp", REST),
        (["math"], "Math/a.cpp", REST),
        (["math", "math/mul"], "math/mul/a.cpp", "math/mul"),
        (["math/**", "math/mul"], "math/mul/a.cpp", "math/mul"),
        (["math/mul", "*/*/README.md"], "math/mul/README.md", "*/*/README.md"),
        (["*/*/README.md"], "experimental/a/b/README.md", REST),
        (["*/*/README.md"], "a/b/README.md\n", REST),
        (["*/*/*.h", "*/*/acl*.h"], "a/b/aclnn.h", "*/*/acl*.h"),
        (["*/*/op_kernel"], "a/b/op_kernel/arch/k.h", "*/*/op_kernel"),
        (["docs/*"], "docs/gen/build.py", REST),
        (["docs/*"], "docs/.hidden", "docs/*"),
        (["**/tests"], "tests/a/b.py", "**/tests"),
        (["*", "math"], "math/a", "math"),
        (["*", "math"], "deep/er/a", "*"),
        (["文档/[a]*"], "文档/[a] b.md", "文档/[a]*"),
    ],
)
def test_which_path_takes_a_file(paths, file, winner):
    text = "modules:\n" + "".join(f'  "{path}": {{paths: "{path}"}}\n' for path in paths)
    assert modules(text).claim_for(file).module == winner


@pytest.mark.parametrize(
    ("pattern", "taken", "left"),
    [
        ("*", ["a", "a/b/.c"], []),
        ("/*", ["a"], ["a/b"]),
        ("*.js", ["a.js", "x/y/a.js"], ["a.json"]),
        ("/build/logs/", ["build/logs/a", "build/logs/b/c"], ["x/build/logs/a"]),
        ("docs/*", ["docs/a.md"], ["docs/b/a.md", "x/docs/a.md"]),
        ("docs/*/", ["docs/b/a.md", "docs/b/c/a.md"], ["docs/a.md"]),
        ("apps/", ["apps/a", "x/apps/b/c"], ["x/apps", "myapps/a"]),
        ("**/logs", ["logs/a", "x/y/logs/a", "x/logs"], ["blogs/a"]),
        ("/docs/**/*.md", ["docs/a.md", "docs/b/c/a.md"], ["docs/a.txt"]),
        ("Makefile", ["Makefile", "a/Makefile"], ["Makefile.am"]),
        (r"my\ docs/", ["my docs/a"], ["my/a"]),
    ],
)
def test_codeowners_patterns(pattern, taken, left):
    ownership = codeowners(f"# owners\r\n{pattern}\t@ada # why\r\n")
    assert [path for path in taken + left if ownership.claim_for(path).approvers == ("ada", "lead")] == taken


def test_glob_depth_a_single_star_does_not_cross_a_slash():
    ownership = codeowners("docs/gen/build.py @owl\ndocs/* @wren\n", "")
    rows = ownership.modules_for(["docs/gen/build.py", "docs/intro.md"])
    assert {row.files: row.approvers for row in rows} == {
        ("docs/gen/build.py",): ("owl",),
        ("docs/intro.md",): ("wren",),
    }


def test_the_last_codeowners_line_wins_and_one_without_owners_gives_files_back():
    ownership = codeowners("/apps/web @bo\n/apps/ @ada\n/apps/free\n")
    assert [(row.name, row.approvers) for row in ownership.modules_for(["apps/web/a", "apps/free/a", "b"])] == [
        ("/apps/", ("ada", "lead")),
        (REST, ("lead",)),
    ]


def test_teams_and_addresses_count_only_where_they_are_listed():
    ownership = codeowners("* @Acme/Docs cy@example.com @acme/other\n", "teams: {acme/docs: [ada], cy@example.com: cy}")
    assert ownership.claim_for("a").approvers == ("ada", "cy")
    (warning,) = ownership.warnings
    assert warning.startswith("CODEOWNERS:1: @acme/other gives nobody a vote")


@pytest.mark.parametrize("line", ["!a @ada", "[Docs]", "*.[ch] @ada", r".*\.go @ada", "my docs/ @ada", "@ada", "a bo"])
def test_a_codeowners_line_that_cannot_be_followed_is_an_error(line):
    with pytest.raises(ConfigError, match=r"^CODEOWNERS:2: "):
        codeowners(f"* @lead\n{line}\n")


def joined(*parts):
    return st.lists(st.sampled_from(parts), min_size=1, max_size=3).map("/".join)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(joined("a", "ab", "*", "a*", "?b", "**"), max_size=5), st.lists(joined("a", "ab", "b"), max_size=5))
def test_the_index_agrees_with_trying_each_pattern_in_turn(patterns, folders):
    ownership = codeowners("".join(f"/{pattern} @ada\n" for pattern in patterns))
    for path in (f"{folder}/abb" for folder in folders):
        first = next((claim for claim in ownership.claims if compile_pattern(claim.pattern).match(path)), None)
        assert ownership.claim_for(path) is (first or ownership.fallback)


def test_audit():
    ownership = modules("""
maintainers: [lead]
modules:
  math: {paths: [math/log_1p, math/log1p/README.md, old/stft, math/add], approvers: [ada]}
  docs: {paths: ["*/*/README.md"], approvers: [cy], approve: 3}
""")
    faults = audit(ownership, ["math/log1p/README.md", "math/add/a.cpp", "signal/stft/a.cpp"])
    assert sorted(fault.message for fault in faults) == [
        "'math/log1p/README.md' is shadowed: all of its files go to '*/*/README.md' (modules.docs)",
        "'math/log_1p' matches no file; did you mean 'math/log1p'?",
        "'old/stft' matches no file; did you mean 'signal/stft'?",
        "module 'docs' needs 3 approve, but only cy, lead may give it",
        f"module '{REST}' needs 2 lgtm, but only lead may give it",
    ]
