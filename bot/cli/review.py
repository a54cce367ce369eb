"""`opbot review`"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from bot.cli import reporting
from bot.domain.errors import OpbotError
from bot.domain.reviewing import options_for
from bot.reconcile.local_policy import local_policy
from bot.render.reports.report import ModuleRow, Report
from checks.engine.review import review as review_revisions
from checks.source.repository import Repository, Revision

app = typer.Typer(add_completion=False)


@app.command()
def review(
    repo: reporting.RepoFlag = Path(),
    base: Annotated[
        str | None, typer.Option(metavar="REV", help="The target. By default the main branch; with --staged, HEAD.")
    ] = None,
    head: Annotated[str | None, typer.Option(metavar="REV", help="The change. By default the working tree.")] = None,
    staged: Annotated[bool, typer.Option("--staged", help="Review what is staged for the next commit.")] = False,
    rule: reporting.RuleFlag = None,
    fail_on: reporting.FailOnFlag = None,
    owners: reporting.OwnersFlag = None,
    repo_name: reporting.RepoNameFlag = None,
    branch: reporting.BranchFlag = None,
    form: reporting.FormatFlag = reporting.Format.text,
) -> None:
    """Report what the change from the merge base of --base to --head brings in."""
    if staged and head:
        raise OpbotError("give --staged or --head, not both")
    with Repository(repo) as repository:
        target, change = _revisions(repository, base, head, staged)
        policy = local_policy(
            repository.tree(target), repository.git, owners=owners, repo_name=repo_name, branch=branch or target.name
        )
        options = options_for(policy.settings, repository, target, rule or ())
        result = review_revisions(repository, target, change, options)
        paths = [path for file in result.files for path in (file.path, file.old_path) if path]
        report = Report(
            result,
            subject=f"{target.name} → {change.name}",
            is_review=True,
            language=options.language,
            lines=reporting.source_lines(repository.tree(change), options.profile),
            modules=tuple(ModuleRow.of(module) for module in policy.modules_for(paths)),
        )
        reporting.show(report, form)
        reporting.judge(result, fail_on)


def _revisions(repository: Repository, base: str | None, head: str | None, staged: bool) -> tuple[Revision, Revision]:
    target = repository.resolve(base) if base else None
    if staged:
        return target or repository.head(), repository.staged()
    change = repository.resolve(head) if head else repository.working()
    return target or repository.trunk(change), change
