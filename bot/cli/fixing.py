"""`--fix` and `--diff`, which `review` and `scan` share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Annotated

import typer

from bot.cli import reporting
from checks.findings import Language, Result
from checks.source.repository import Repository, Revision
from checks.text import Text

FixFlag = Annotated[bool, typer.Option("--fix", help="Apply the certain replacements; report what is left.")]
DiffFlag = Annotated[bool, typer.Option("--diff", help="Print those replacements as a patch; change nothing.")]

# Suggestions that overlap are applied one a pass, and a fix can bring another to light.
_MAX_PASSES = 10
_TO_STAGE = Text(" Stage them with `git add`.", "请用 `git add` 暂存它们。")


def print_patch(
    repository: Repository, revision: Revision, result: Result, paths: Sequence[str] = (), *, on_disk: bool
) -> None:
    from checks.engine.fix import edits
    from checks.fixes import unified_diff

    found = edits(repository, revision, result, paths, on_disk=on_disk)
    reporting.write(b"".join(unified_diff(edit.path, edit.old, edit.new) for edit in found))


def apply(
    repository: Repository,
    revision: Revision,
    result: Result,
    run: Callable[[Revision], Result],
    paths: Sequence[str] = (),
    *,
    language: Language,
    staged: bool = False,
) -> tuple[Revision, Result]:
    """Edits the working tree, and gives what is left. The index is the user's to update, so it keeps its findings."""
    from checks.engine.fix import edits, write

    fixes, files = 0, set()
    for _ in range(_MAX_PASSES):
        found = list(edits(repository, revision, result, paths, on_disk=True))
        for edit in found:
            write(repository.work_tree or "", edit)
            fixes += edit.fixes
            files.add(edit.path)
        if staged or not found:
            break
        revision = repository.working()
        result = run(revision)
    done = Text(
        f"Replacements applied: {fixes}. Files changed: {len(files)}.", f"已在 {len(files)} 个文件中替换 {fixes} 处。"
    )
    to_stage = _TO_STAGE.pick(language) if staged and files else ""
    typer.echo(done.pick(language) + to_stage, err=True)
    return revision, result
