"""One real pull request: opbot, cppcheck and semgrep, each set up so that it finds the two dead ternaries."""

from __future__ import annotations

import posixpath
import re
import statistics
from collections.abc import Iterator
from pathlib import Path

from checks.source.repository import Repository
from scripts.bench.measure import PULL_REQUEST, BenchError, Row, Usage, export, medians, opbot, run
from scripts.bench.peers import peer, version

_RECENT = 30
_FAULTY = "dequant_swiglu_quant_tiling.cpp"
_CPPCHECK_MACROS = """\
#define OP_CHECK_IF(condition, log, leave) do { if (condition) { log; leave; } } while (0)
#define BEGIN_TILING_DATA_DEF(name) struct name {
#define TILING_DATA_FIELD_DEF(type, name) type name;
#define TILING_DATA_FIELD_DEF_ARR(type, size, name) type name[size];
#define TILING_DATA_FIELD_DEF_STRUCT(type, name) type name;
#define END_TILING_DATA_DEF }
#define REGISTER_TILING_DATA_CLASS(op, data)
"""
_SEMGREP_RULES = """\
rules:
  - {id: bare-log, languages: [cpp], severity: INFO, message: bare log, pattern: OP_LOGE(...)}
  - id: decided-ternary
    languages: [cpp]
    severity: WARNING
    message: decided ternary
    patterns:
      - pattern-inside: OP_CHECK_IF($FLAG == true, ...)
      - pattern: "$FLAG ? $THEN : $ELSE"
"""


def rows(clone: Path, scratch: Path) -> Iterator[Row]:
    folder = scratch / "files"
    with Repository(clone) as repository:
        changes = repository.diff(repository.resolve(f"{PULL_REQUEST}^"), repository.resolve(PULL_REQUEST))
        paths = [change.path for change in changes]
        export(repository, PULL_REQUEST, _with_local_headers(repository, paths), folder)
    (scratch / "macros.h").write_text(_CPPCHECK_MACROS)
    (scratch / "rules.yaml").write_text(_SEMGREP_RULES)
    cppcheck: list[str | Path] = [peer("cppcheck"), "--enable=style", "--language=c++", "--std=c++17", "--quiet"]
    cppcheck += ["--template={file}:{line}:{id}", f"--include={scratch / 'macros.h'}", *paths]
    semgrep: list[str | Path] = [peer("semgrep"), "scan", "--config", scratch / "rules.yaml", "--metrics=off"]
    semgrep += ["--disable-version-check", "--no-git-ignore", "--jobs=1", "--quiet", "--emacs", *paths]

    def review(commit: str = PULL_REQUEST, *flags: str) -> Usage:
        return opbot("review", "--repo", clone, "--base", f"{commit}^", "--head", commit, *flags, scratch=scratch)

    ours, alone, checked = medians(
        9, review, lambda: review(PULL_REQUEST, "--jobs", "1"), lambda: run(cppcheck, folder)
    )
    (grepped,) = medians(3, lambda: run(semgrep, folder, {"SEMGREP_SETTINGS_FILE": str(scratch / "semgrep.yaml")}))
    _require_both("opbot", ours, "dead-ternary")
    _require_both("cppcheck", checked, "knownConditionTrueFalse")
    _require_both("semgrep", grepped, "decided-ternary")
    for name, usage, factor in (("cppcheck", checked, 2), ("semgrep", grepped, 10)):
        ratio = usage.wall / ours.wall
        yield Row(
            "`opbot review` of pull request 6677, whole process",
            f"{factor} times faster than {name}",
            f"{ratio:.1f} times: {ours.wall:.2f} s ({ours.cpu:.2f} s of CPU)"
            f" against {usage.wall:.2f} s ({usage.cpu:.2f} s) for {version(name)}",
            ratio >= factor,
        )
    measured = f"{alone.wall:.2f} s, {checked.wall / alone.wall:.1f} times faster than cppcheck"
    yield Row("the same on one core, as the peers run", "none", measured, None)
    # That pull request changes only log calls, so it needs no contract. Others do.
    walls = sorted(review(f"HEAD~{back}").wall for back in range(_RECENT))
    measured = f"median {statistics.median(walls):.2f} s, slowest {walls[-1]:.1f} s"
    yield Row(f"`opbot review` of each of the last {_RECENT} pull requests", "none", measured, None)


def _with_local_headers(repository: Repository, paths: list[str]) -> list[str]:
    """The files, and the headers that they name and that lie beside them. Without these cppcheck misses the fault."""
    head, found = repository.resolve(PULL_REQUEST), set(paths)
    for path in paths:
        for name in re.findall(rb'#\s*include\s*"([^"]+)"', repository.read(head, path) or b""):
            header = posixpath.normpath(posixpath.join(posixpath.dirname(path), name.decode()))
            if repository.tree(head).entry(header):
                found.add(header)
    return sorted(found)


def _require_both(name: str, usage: Usage, rule: str) -> None:
    # cppcheck names the line where the enclosing macro starts.
    for lines in ("48[24]", "49[13]"):
        if not re.search(rf"{re.escape(_FAULTY)}:{lines}\b.*{rule}", usage.output):
            raise BenchError(f"{name} did not find both dead ternaries, so its time is not comparable")
