"""`opbot review`"""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli import fixing, reporting
from bot.cli.changed_policy import BrokenSettings, policy_source, with_policy_faults
from bot.cli.local_policy import local_policy
from bot.domain.errors import OpbotError
from bot.domain.reviewing import options_for
from bot.render.reports.report import ModuleRow, Report
from checks.engine.review import review as review_revisions
from checks.findings import Result
from checks.options import Options
from checks.source.repository import Repository, Revision

if TYPE_CHECKING:
    from bot.domain.advice import Advice

app = typer.Typer(add_completion=False)


@app.command()
def review(
    address: Annotated[
        str | None, typer.Argument(metavar="[PULL_REQUEST_URL]", help="Review this instead; nothing is written there.")
    ] = None,
    repo: reporting.RepoFlag = Path(),
    base: Annotated[
        str | None, typer.Option(metavar="REV", help="The target. By default the main branch; with --staged, HEAD.")
    ] = None,
    head: Annotated[str | None, typer.Option(metavar="REV", help="The change. By default the working tree.")] = None,
    staged: Annotated[bool, typer.Option("--staged", help="Review what is staged for the next commit.")] = False,
    rule: reporting.RuleFlag = None,
    style: reporting.StyleFlag = False,
    probe: reporting.ProbeFlag = False,
    seed: reporting.SeedFlag = 0,
    language: reporting.LanguageFlag = None,
    jobs: reporting.JobsFlag = None,
    fix: fixing.FixFlag = False,
    diff: fixing.DiffFlag = False,
    config: reporting.ConfigFlag = None,
    fail_on: reporting.FailOnFlag = None,
    owners: reporting.OwnersFlag = None,
    repo_name: reporting.RepoNameFlag = None,
    branch: reporting.BranchFlag = None,
    form: reporting.FormatFlag = reporting.Format.text,
) -> None:
    """Report what the change from the merge base of --base to --head brings in."""
    if staged and head:
        raise OpbotError("give --staged or --head, not both")
    subject = None
    if address is not None:
        if base or head or staged or repo != Path():
            raise OpbotError("a pull request's address does not go with --repo, --base, --head or --staged")
        from bot.cli.pull_source import fetch_pull

        pull = fetch_pull(address, reporting.cache_folder())
        repo, base, head, subject = Path(pull.git_dir), pull.base, pull.head, pull.repo + pull.name
        repo_name, branch = repo_name or pull.repo, branch or pull.branch
    with Repository(repo) as repository:
        if fix and not diff and (head or repository.work_tree is None):
            raise OpbotError("--fix edits the working tree, so it needs a checkout and no --head; --diff needs neither")
        target, change = _revisions(repository, base, head, staged)
        source = policy_source(repository, target, change, config)
        policy = local_policy(
            repository.tree(source),
            repository.git,
            owners=owners,
            repo_name=repo_name,
            branch=branch or target.name,
            config=config,
        )
        options = reporting.with_flags(options_for(policy.settings, repository, source, rule or ()), style, language)

        def run(revision: Revision) -> Result:
            result = review_revisions(repository, target, revision, options, jobs=jobs or reporting.cores())
            if not (probe or reporting.names_probe_rule(options)):
                return result
            from bot.cli.probing import probe_setup
            from checks.engine.probe import joined, probe_change

            with probe_setup(seed, jobs, options.language) as setup:
                return joined(result, probe_change(repository, target, revision, options, setup), options)

        result = run(change)
        if diff:
            fixing.print_patch(repository, change, result, on_disk=not (head or staged))
            reporting.judge(result, fail_on)
            return
        if fix:
            change, result = fixing.apply(repository, change, result, run, language=options.language, staged=staged)
        result = with_policy_faults(result, repository, target, change, policy.settings, config)
        paths = [path for file in result.files for path in (file.path, file.old_path) if path]
        report = Report(
            result,
            subject=subject or " → ".join(side.title(options.language) for side in (target, change)),
            is_review=True,
            language=options.language,
            lines=reporting.source_lines(repository.tree(change), options.profile),
            rule=lambda name: BrokenSettings() if name == BrokenSettings.id else options.rule(name),
            operator_of=reporting.operators(repository.tree(change), options.profile),
            modules=tuple(map(ModuleRow.of, policy.modules_for(paths))),
            advice=None if form in ("sarif", "html") else _ask_model(repository, target, change, result, options),
        )
        reporting.show(report, form)
        reporting.judge(result, fail_on)


def _revisions(repository: Repository, base: str | None, head: str | None, staged: bool) -> tuple[Revision, Revision]:
    target = repository.resolve(base) if base is not None else None
    if staged:
        return target or repository.before_commit(), repository.staged()
    change = repository.resolve(head) if head is not None else repository.working()
    return target or repository.trunk(change), change


def _ask_model(
    repository: Repository, base: Revision, head: Revision, result: Result, options: Options
) -> Advice | None:
    if not (os.environ.get("OPBOT_MODEL_URL") or os.environ.get("OPBOT_MODEL")):
        return None
    from bot.advisor.advise import advise
    from bot.advisor.endpoint import Endpoint
    from bot.domain.secrets import read_secret

    endpoint = Endpoint.from_environment(read_secret("OPBOT_MODEL_KEY"))
    return advise(endpoint, repository, base, head, result, options) if endpoint and result.files else None
