"""The part of a change that the model is shown, cut to the size of its calls."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from unidiff.patch import PatchSet

from checks.findings import ChangedFile, Result
from checks.source.repository import Repository, Revision

# Where a fault costs most comes first, since the budget may end before the change does.
_LAYERS = ("host", "api", "kernel", "graph", "build", "docs", "other", "examples", "tests")
_MOST_FILES = 100


class ChangedLine(NamedTuple):
    line: int  # at the head; for a removed line, where it stood
    text: str


@dataclass(frozen=True, slots=True)
class Excerpt:
    path: str
    text: str  # the diff, then what the rules know of the file
    changed: tuple[ChangedLine, ...]
    whole: bool


class Excerpts:
    def __init__(self, repository: Repository, base: Revision, head: Revision, result: Result) -> None:
        self._git = repository.git
        self._trees = (base.tree, head.tree)
        self._result = result

    def batches(self, covers: Callable[[str], bool], chars: int, calls: int) -> list[list[Excerpt]]:
        """At most `calls` lists, each of at most `chars` characters."""
        files = [file for file in self._result.files if file.hunks and covers(file.path)]
        files.sort(key=lambda file: _LAYERS.index(file.layer if file.layer in _LAYERS else "other"))
        batches: list[list[Excerpt]] = [[] for _ in range(calls)]
        for file in files[:_MOST_FILES]:
            excerpt = self._excerpt(file, chars)
            for batch in batches:
                if excerpt and sum(len(one.text) for one in (*batch, excerpt)) <= chars:
                    batch.append(excerpt)
                    break
        return [batch for batch in batches if batch]

    def _excerpt(self, file: ChangedFile, chars: int) -> Excerpt | None:
        """With its enclosing functions if they fit, else with a few lines around, else its first lines."""
        heading = f"=== {file.path} ({file.status})\n"
        known = self._known(file)[: chars // 4]
        room = chars - len(heading) - len(known)
        lines = [] if file.layer == "docs" else list(self._diff(file, "--function-context"))
        if not lines or sum(len(text) for _, text in lines) > room:
            lines = list(self._diff(file, "--unified=3"))
        kept = []
        for line in lines:
            if (room := room - len(line.text)) < 0:
                break
            kept.append(line)
        changed = tuple(ChangedLine(number, text[1:]) for number, text in kept if text.startswith(("+", "-")))
        text = heading + "".join(text for _, text in kept) + known
        return Excerpt(file.path, text, changed, len(kept) == len(lines)) if changed else None

    def _diff(self, file: ChangedFile, context: str) -> Iterator[ChangedLine]:
        """The patch's lines, each with its sign."""
        options = ("-r", "--patch", "--find-renames", "--no-ext-diff", "--no-textconv", context)
        paths = filter(None, (file.old_path, file.path))
        patch = self._git.run("diff-tree", *options, *self._trees, "--", *paths).decode(errors="replace")
        _, marker, hunks = patch.rpartition("\ndiff --git ")[2].partition("\n@@ ")
        if not marker:
            return
        for hunk in PatchSet(io.StringIO(f"--- a\n+++ b\n@@ {hunks}", newline="\n"))[0]:
            at = max(hunk.target_start, 1)
            yield ChangedLine(at, f"@@ line {at}\n")
            for line in hunk:
                if line.is_added or line.is_removed or line.is_context:
                    yield ChangedLine(at, f"{line.line_type}{line.value.rstrip()}\n")
                    at += not line.is_removed

    def _known(self, file: ChangedFile) -> str:
        return "".join(
            f"Already reported, line {finding.line}: {finding.message}\n"
            for finding in self._result.findings
            if finding.path == file.path
        )
