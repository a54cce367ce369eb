import subprocess
import sys

import pytest

from scripts.demo import BASE_BRANCH, HEAD_BRANCH, build_sample
from tests.support.faults import TILING, faulty, sound
from tests.support.model import StandInModel, answers
from tests.support.repos import LocalRepo, opbot


@pytest.fixture
def repo(tmp_path):
    repo = LocalRepo(tmp_path / "repo")
    repo.commit({TILING: sound()})
    repo.git("checkout", "-qb", "topic")
    repo.commit({TILING: faulty()})
    return repo


def assert_refused(ran, *words):
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert all(word in ran.err for word in words), ran.err


def test_the_sample_gets_the_three_headline_findings(tmp_path):
    build_sample(tmp_path)
    ran = opbot("review", "--repo", tmp_path, "--base", BASE_BRANCH, "--head", HEAD_BRANCH, "--format", "json")
    assert {rule for rule, _, _ in ran.places()} == {"dead-ternary", "doc-rank", "log-bare-macro"}
    assert ran.json()["skipped"] == []
    assert [(row["name"], len(row["files"]), row["lgtm_required"]) for row in ran.json()["modules"]] == [
        ("math", 2, 2),
        ("norm", 1, 2),
    ]


def test_text_shows_the_line_and_the_related_place(repo):
    out = repo.review(form="text").out
    assert f"{TILING}:4 P2 dead-ternary" in out
    assert "4 │ return wide ? 1 : 2;" in out
    assert "3 │ if (wide) {" in out
    assert "\x1b" not in out


def test_colour_can_be_forced_and_refused(repo, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[" in repo.review(form="text").out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in repo.review(form="text").out


def test_reviewed_text_cannot_drive_the_terminal(repo):
    repo.commit({TILING: faulty() + faulty("New").replace("2;", "2; // \x1b[2J")})
    out = repo.review(form="text").out
    assert "[2J" in out
    assert "\x1b" not in out


def test_a_rule_that_fires_often_folds_into_one_group(repo):
    repo.commit({TILING: faulty() + "".join(faulty(f"F{number}", f"1{number}") for number in range(5))})
    out = repo.review(form="text").out
    assert out.count("P2 dead-ternary") == 1
    assert "4 more of dead-ternary" in out
    assert f"{TILING}:34 " in out


def test_markdown_names_the_finding(repo):
    assert "dead-ternary" in repo.review(form="markdown").out


@pytest.mark.parametrize(("threshold", "status"), [("P1", 0), ("P2", 1), ("P3", 1)])
def test_fail_on(repo, threshold, status):
    assert repo.review("--fail-on", threshold).status == status


def test_a_bare_review_finds_the_base_and_reads_the_files_on_disk(repo, monkeypatch):
    untracked = "math/scale/op_host/new.cpp"
    repo.write({untracked: faulty("New", "8"), ".gitignore": "build/\n", "build/op_host/made.cpp": faulty("Made", "9")})
    state = repo.git("status", "--porcelain"), repo.git("count-objects")
    monkeypatch.chdir(repo.path / "math")
    assert [path for _, path, _ in opbot("review", "--format", "json").places()] == [untracked, TILING]
    assert (repo.git("status", "--porcelain"), repo.git("count-objects")) == state


def test_a_bare_review_in_a_clone_names_the_remote_branch(repo, tmp_path):
    repo.git("clone", "-q", ".", tmp_path / "clone")
    assert "Nothing changed. [origin/topic → the working tree]" in opbot("review", "--repo", tmp_path / "clone").out


def test_staged_reads_the_index_alone(repo):
    repo.write({TILING: faulty() + faulty("Staged", "5")})
    repo.git("add", "-A")
    repo.write({TILING: sound()})
    assert repo.review("--staged").places() == [("dead-ternary", TILING, 10)]


def test_staged_does_not_blame_a_merge_for_what_it_takes_in(repo):
    theirs, ours = "math/scale/op_host/theirs.cpp", "math/scale/op_host/ours.cpp"
    repo.git("checkout", "-q", "master")
    repo.commit({theirs: faulty("Theirs")})
    repo.git("checkout", "-q", "topic")
    repo.git("merge", "--no-commit", "master")
    repo.write({ours: faulty("Ours")})
    repo.git("add", "-A")
    assert repo.review("--staged").places() == [("dead-ternary", ours, 4)]


def test_a_linked_work_tree_has_its_own_head_and_index(repo, tmp_path):
    linked = tmp_path / "linked"
    repo.git("worktree", "add", "-q", linked, "master")
    (linked / TILING).write_text(sound() + faulty())
    assert opbot("review", "--repo", linked, "--format", "json").places() == [("dead-ternary", TILING, 8)]
    assert opbot("review", "--repo", linked, "--staged", "--format", "json").json()["files"] == []


def test_staged_works_before_the_first_commit(tmp_path):
    repo = LocalRepo(tmp_path)
    repo.write({TILING: faulty()})
    repo.git("add", "-A")
    assert repo.review("--staged").places() == [("dead-ternary", TILING, 4)]


@pytest.mark.parametrize("kind", ["--bare", "--no-checkout"])
def test_a_clone_needs_no_files_on_disk(repo, tmp_path, kind):
    repo.git("clone", "-q", kind, ".", tmp_path / "clone")
    for command in (["review", "--base", "HEAD^"], ["scan", "--no-cache"]):
        assert opbot(*command, "--repo", tmp_path / "clone", "--format", "json").places() == [
            ("dead-ternary", TILING, 4)
        ]


def test_not_a_repository(tmp_path):
    assert_refused(opbot("review", "--repo", tmp_path), "not a git repository")
    assert_refused(opbot("scan", "--repo", tmp_path / "missing"), "not a git repository")


@pytest.mark.parametrize("name", ["nope", "--output=x", "HEAD@{99}", "a b", "HEAD:math"])
def test_an_unknown_revision(repo, name):
    assert_refused(repo.review("--base", name), "unknown revision", name)


def test_a_shallow_clone_with_no_merge_base(repo, tmp_path):
    repo.git("clone", "-q", "--depth=1", "--no-single-branch", repo.path.as_uri(), tmp_path / "shallow")
    assert_refused(
        opbot("review", "--repo", tmp_path / "shallow", "--base", "origin/master"), "merge base", "unshallow"
    )


def test_broken_settings(repo):
    repo.commit({".opbot.yaml": "language: en\nchecks: [\n"})
    repo.commit({})
    assert_refused(repo.review(), ".opbot.yaml:")


def test_an_unknown_rule_or_path(repo):
    assert_refused(repo.review("--rule", "dead-ternery"), "did you mean dead-ternary")
    assert_refused(repo.scan("math/nothing"), "math/nothing")
    assert_refused(repo.scan(repo.path.parent), "outside the repository")


def test_review_and_scan_load_nothing_of_the_service(repo):
    heavy = {"bot.service", "bot.store", "bot.forge", "dbos", "sqlalchemy", "starlette", "requests", "pydantic", "rich"}
    for command in (["review"], ["scan", "--no-cache"]):
        program = [sys.executable, "-X", "importtime", "-m", "bot", *command]
        done = subprocess.run(program, cwd=repo.path, capture_output=True, text=True, check=True)
        loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        assert "checks.engine.run" in loaded
        assert not heavy & loaded


def test_a_model_is_asked_when_one_is_named_and_never_fails_the_review(repo, monkeypatch):
    remark = {"path": TILING, "quote": "return 0; }", "severity": "P0", "message": "Zero is no width."}
    with StandInModel(answers("It picks a width.", remark)) as model:
        assert "advice" not in repo.review().json()
        monkeypatch.setenv("OPBOT_MODEL_URL", model.url)
        monkeypatch.setenv("OPBOT_MODEL", "tiny")
        report = repo.review("--fail-on", "P0").json()
        assert [(each["line"], each["severity"]) for each in report["advice"]["remarks"]] == [(6, "P0")]
        assert len(report["findings"]) == 1
        for form in ("text", "markdown"):
            assert "Zero is no width" in repo.review(form=form).out


def test_sarif_has_both_places_the_fix_and_what_was_skipped(repo):
    path = "math/缩 放/op_host/a.cpp"
    repo.commit({path: faulty(value='"{a}"').replace(": 2", ': "b"'), "math/scale/op_host/blob.cpp": b"\0"})
    log = repo.review(form="sarif").json()
    (run,) = log["runs"]
    (result,) = run["results"]
    place = result["locations"][0]["physicalLocation"]
    assert (log["version"], result["level"]) == ("2.1.0", "warning")
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "dead-ternary"
    assert place["artifactLocation"]["uri"] == "math/%E7%BC%A9%20%E6%94%BE/op_host/a.cpp"
    assert place["region"] == {"startLine": 4, "endLine": 4}
    assert "{{a}}" in result["message"]["text"]
    assert result["relatedLocations"][0]["physicalLocation"]["region"]["startLine"] == 3
    assert list(result["partialFingerprints"].values()) == [repo.review().json()["findings"][0]["fingerprint"]]
    assert (
        result["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"]["text"].strip()
        == 'return "{a}";'
    )
    assert len(run["invocations"][0]["toolExecutionNotifications"]) == 1
