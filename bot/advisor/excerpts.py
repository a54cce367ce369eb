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
_MOST_MISFITS = 5  # files that found no room, before the rest go unread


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
        self._head = repository.tree(head)
        self._result = result

    def batches(self, covers: Callable[[str], bool], chars: int, calls: int) -> list[list[Excerpt]]:
        """At most `calls` lists, each of at most `chars` characters."""
        files = [file for file in self._result.files if file.hunks and all(map(covers, _paths(file)))]
        files.sort(key=lambda file: _LAYERS.index(file.layer if file.layer in _LAYERS else "other"))
        batches: list[list[Excerpt]] = [[] for _ in range(calls)]
        misfits = 0
        for excerpt in filter(None, (self._excerpt(file, chars) for file in files)):
            roomy = [batch for batch in batches if sum(len(one.text) for one in (*batch, excerpt)) <= chars]
            if roomy:
                roomy[0].append(excerpt)
            elif (misfits := misfits + 1) == _MOST_MISFITS:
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
        options = ("-r", "--patch", "--full-index", "--find-renames", "--no-ext-diff", "--no-textconv", context)
        patch = self._git.run("diff-tree", *options, *self._trees, "--", *_paths(file)).decode(errors="replace")
        # A path that is a folder on one side brings other files along, so the file's own part is found by its blob.
        entry = self._head.entry(file.path)
        parts = (part.partition("\n@@ ") for part in patch.split("\ndiff --git "))
        hunks = next((hunks for header, _, hunks in parts if entry and f"..{entry.id}" in header), "")
        if not hunks:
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


def _paths(file: ChangedFile) -> list[str]:
    return [file.old_path, file.path] if file.old_path else [file.path]
