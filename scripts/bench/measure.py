"""Times whole processes."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from checks.source.repository import Repository

PROJECT = Path(__file__).resolve().parents[2]
# ops-nn pull request 6677: 8 files, with two dead ternaries in one of them.
PULL_REQUEST = "4d8e67a899a4c664500c9c94d915b35c9d139310"


class BenchError(Exception):
    """A figure cannot be had, or would not be a fair one."""


class Row(NamedTuple):
    work: str
    target: str
    measured: str
    met: bool | None  # None for a figure that has no target


class Usage(NamedTuple):
    wall: float
    cpu: float  # user and system, with the children that it waited for
    megabytes: float  # the peak resident size of its largest process
    output: str  # standard output, then standard error


def run(command: Sequence[str | Path], cwd: Path, env: Mapping[str, str] | None = None) -> Usage:
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd, env={**os.environ, **(env or {})}, stdout=out, stderr=err)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        output = (out.read() + err.read()).decode(errors="replace")
    if process.returncode:
        raise BenchError(f"{Path(command[0]).name} exited with {process.returncode}: {output[-400:].strip()}")
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Usage(wall, usage.ru_utime + usage.ru_stime, kilobytes / 1024, output)


def opbot(*arguments: str | Path, scratch: Path, cache: Path | None = None) -> Usage:
    """With an empty cache, unless one is given."""
    home = cache or tempfile.mkdtemp(dir=scratch)
    return run([Path(sys.executable).with_name("opbot"), *arguments], scratch, {"XDG_CACHE_HOME": str(home)})


def medians(rounds: int, *programs: Callable[[], Usage]) -> list[Usage]:
    """The programs take turns, so that a busy spell on the machine falls on all alike."""
    usages = zip(*([program() for program in programs] for _ in range(rounds)), strict=True)
    return [
        Usage(
            statistics.median(each.wall for each in runs),
            statistics.median(each.cpu for each in runs),
            statistics.median(each.megabytes for each in runs),
            runs[0].output,
        )
        for runs in usages
    ]


def export(repository: Repository, revision: str, paths: Iterable[str], folder: Path) -> None:
    """The peers read files, not git objects."""
    resolved = repository.resolve(revision)
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(repository.read(resolved, path) or b"")
