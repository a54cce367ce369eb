"""`opbot scan`"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import fixing, reporting
from bot.cli.local_policy import local_policy
from bot.cli.progress import ProgressBar
from bot.domain.errors import OpbotError
from bot.domain.reviewing import options_for
from bot.render.reports.report import ModuleRow, Report
from checks.engine.cache import Cache
from checks.engine.identity import without_baseline
from checks.engine.scan import scan as scan_revision
from checks.findings import Result
from checks.source.repository import Repository, Revision

app = typer.Typer(add_completion=False)


@app.command()
def scan(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[PATH]...", help="Report only on these files and folders.")
    ] = None,
    repo: reporting.RepoFlag = Path(),
    rev: Annotated[str | None, typer.Option("--rev", metavar="REV", help="By default the working tree.")] = None,
    rule: reporting.RuleFlag = None,
    style: reporting.StyleFlag = False,
    probe: reporting.ProbeFlag = False,
    seed: reporting.SeedFlag = 0,
    language: reporting.LanguageFlag = None,
    jobs: reporting.JobsFlag = None,
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the cache.")] = False,
    baseline: Annotated[
        str | None, typer.Option(metavar="REV", help="Report only what is not at this revision.")
    ] = None,
    fix: fixing.FixFlag = False,
    diff: fixing.DiffFlag = False,
    config: reporting.ConfigFlag = None,
    fail_on: reporting.FailOnFlag = None,
    owners: reporting.OwnersFlag = None,
    repo_name: reporting.RepoNameFlag = None,
    branch: reporting.BranchFlag = None,
    form: reporting.FormatFlag = reporting.Format.text,
) -> None:
    """Report all that is in a tree."""
    with Repository(repo) as repository:
        if fix and not diff and (rev or repository.work_tree is None):
            raise OpbotError("--fix edits the working tree, so it needs a checkout and no --rev; --diff needs neither")
        revision = repository.resolve(rev) if rev else repository.working()
        policy = local_policy(
            repository.tree(revision), repository.git, owners=owners, repo_name=repo_name, branch=branch, config=config
        )
        options = reporting.with_flags(options_for(policy.settings, repository, revision, rule or ()), style, language)
        wanted = [repository.inside(path) for path in paths or ()]
        cache = None if no_cache else Cache(reporting.cache_folder())

        def scan_at(revision: Revision, paths: Sequence[str]) -> Result:
            with ProgressBar() as bar:
                processes = jobs or reporting.cores()
                return scan_revision(
                    repository, revision, options, paths, jobs=processes, cache=cache, progress=bar.show
                )

        start = repository.resolve(baseline) if baseline else None

        def run(revision: Revision) -> Result:
            if not (probe or reporting.names_probe_rule(options)):
                return read(revision)
            from bot.cli.probing import probe_setup
            from checks.engine.probe import joined, probe_tree

            with probe_setup(seed, jobs, options.language, cached=not no_cache) as setup:
                proved = probe_tree(repository, revision, options, wanted, setup, baseline=start)
            return joined(read(revision), proved, options)

        def read(revision: Revision) -> Result:
            result = scan_at(revision, wanted)
            if start is None:
                return result
            changes = repository.diff(start, revision)
            # Only the places that have findings now can have had them before.
            was_at = {change.path: change.old_path for change in changes}
            found = (*result.findings, *(each.finding for each in result.silenced))
            paths = {was_at.get(finding.path, finding.path) for finding in found}
            old_paths = sorted(path for path in paths if path and repository.tree(start).entry(path))
            return without_baseline(result, scan_at(start, old_paths), changes) if old_paths else result

        result = run(revision)
        if diff:
            fixing.print_patch(repository, revision, result, wanted, on_disk=not rev)
        else:
            if fix:
                revision, result = fixing.apply(repository, revision, result, run, wanted, language=options.language)
            report = Report(
                result,
                subject=revision.title(options.language),
                is_review=False,
                language=options.language,
                lines=reporting.source_lines(repository.tree(revision), options.profile),
                rule=options.rule,
                operator_of=reporting.operators(repository.tree(revision), options.profile),
                modules=tuple(map(ModuleRow.of, policy.modules_for({finding.path for finding in result.findings}))),
            )
            reporting.show(report, form)
        reporting.judge(result, fail_on)
