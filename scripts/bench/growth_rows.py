"""How a review grows with the change and with the repository.

Both are made ten times larger by repeating the top-level folders under new names, in a clone of the bench's own.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from pathlib import Path

from checks.source.git import Git
from scripts.bench.measure import PULL_REQUEST, BenchError, Row, Usage, medians, opbot

_TIMES = 10


def rows(clone: Path, scratch: Path) -> Iterator[Row]:
    folder = scratch / "clone.git"
    Git(scratch).run("clone", "--quiet", "--bare", "--shared", str(clone), str(folder))
    git = Git(folder)
    before, after = (git.text("ls-tree", name).split("\n") for name in (f"{PULL_REQUEST}^", PULL_REQUEST))

    def reviewer(base: list[str], head: list[str]) -> Callable[[], Usage]:
        first = _commit(git, base)
        flags = ("--base", first, "--head", _commit(git, head, "-p", first), "--format", "json")
        return lambda: opbot("review", "--repo", folder, *flags, scratch=scratch)

    old, new = ([entry for entry in side if entry not in other] for side, other in ((before, after), (after, before)))
    plain, wide, deep = medians(
        3,
        reviewer(before, after),
        reviewer(before + _copies(old), after + _copies(new)),
        reviewer(before + _copies(before), after + _copies(before)),
    )
    files = [len(json.loads(usage.output)["files"]) for usage in (plain, wide, deep)]
    if files != [files[0], files[0] * _TIMES, files[0]]:
        raise BenchError(f"the three changes have {files} files, which is not 1 : {_TIMES} : 1")
    time, memory = wide.wall / plain.wall, wide.megabytes / plain.megabytes
    yield Row(
        "a change ten times larger",
        "at most 12 times the time; memory no worse than linear",
        f"{time:.1f} times the time ({wide.wall:.2f} s), {memory:.1f} times the memory ({wide.megabytes:.0f} MB)",
        time <= 12 and memory <= _TIMES,
    )
    time = deep.wall / plain.wall
    yield Row(
        "the same change in a repository ten times larger",
        "at most 1.5 times the time",
        f"{time:.2f} times: {deep.wall:.2f} s against {plain.wall:.2f} s",
        time <= 1.5,
    )


def _copies(entries: list[str]) -> list[str]:
    return [f"{entry}_copy{number}" for entry in entries if " tree " in entry for number in range(1, _TIMES)]


def _commit(git: Git, entries: list[str], *parents: str) -> str:
    tree = git.run("mktree", stdin="\n".join(entries).encode() + b"\n").decode().strip()
    author = {"user.name": "Bench", "user.email": "bench@example.com"}
    return git.call("commit-tree", tree, *parents, "-m", "Bench", settings=author).stdout.decode().strip()
