"""`opbot scan`"""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import reporting
from bot.domain.reviewing import options_for
from bot.reconcile.local_policy import local_policy
from bot.render.reports.report import Report
from checks.engine.cache import Cache
from checks.engine.scan import scan as scan_revision
from checks.source.repository import Repository

app = typer.Typer(add_completion=False)


@app.command()
def scan(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[PATH]...", help="Report only on these files and folders.")
    ] = None,
    repo: reporting.RepoFlag = Path(),
    rev: Annotated[str | None, typer.Option("--rev", metavar="REV", help="By default the working tree.")] = None,
    rule: reporting.RuleFlag = None,
    jobs: Annotated[int | None, typer.Option(min=1, metavar="N", help="Processes; by default one a core.")] = None,
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the cache.")] = False,
    fail_on: reporting.FailOnFlag = None,
    form: reporting.FormatFlag = reporting.Format.text,
) -> None:
    """Report all that is in a tree."""
    with Repository(repo) as repository:
        revision = repository.resolve(rev) if rev else repository.working()
        tree = repository.tree(revision)
        policy = local_policy(tree, repository.git, owners=None, repo_name=None, branch=None)
        options = options_for(policy.settings, repository, revision, rule or ())
        wanted = [repository.inside(path) for path in paths or ()]
        cache = None if no_cache else Cache(reporting.cache_folder())
        with _progress_bar() as progress:
            result = scan_revision(
                repository, revision, options, wanted, jobs=jobs or _cores(), cache=cache, progress=progress
            )
        report = Report(
            result,
            subject=revision.name,
            is_review=False,
            language=options.language,
            lines=reporting.source_lines(tree, options.profile),
        )
        reporting.finish(report, form, fail_on)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextlib.contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Shown only on a terminal, and only where there is enough to wait for."""
    with contextlib.ExitStack() as stack:
        advance: Callable[[int], None] | None = None

        def progress(done: int, total: int) -> None:
            nonlocal advance
            if done == 1 and total >= 30 and sys.stderr.isatty():
                from rich.console import Console
                from rich.progress import MofNCompleteColumn, Progress

                columns = (*Progress.get_default_columns(), MofNCompleteColumn())
                bar = stack.enter_context(Progress(*columns, console=Console(stderr=True), transient=True))
                task = bar.add_task("Scanning", total=total)
                advance = lambda done: bar.update(task, completed=done)  # noqa: E731
            if advance:
                advance(done)

        yield progress
