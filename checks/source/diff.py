"""What differs between two trees: names from git's raw listing, lines from its patch."""

from __future__ import annotations

import io
import os
import re
from typing import Literal, NamedTuple

from checks.source.git import Git, SourceError
from checks.source.objects import path_of

Status = Literal["added", "modified", "deleted", "renamed"]

_STATUSES: dict[bytes, Status] = {b"A": "added", b"D": "deleted", b"R": "renamed"}
_IDS = re.compile(rb"^index ([0-9a-f]+)\.\.([0-9a-f]+)", re.MULTILINE)


class Hunk(NamedTuple):
    """Line numbers on each side, context included."""

    old: range
    new: range


class Lines(NamedTuple):
    hunks: tuple[Hunk, ...] = ()
    added: frozenset[int] = frozenset()
    removed: int = 0


class Change(NamedTuple):
    path: str
    old_path: str | None  # None for a new file
    status: Status
    lines: Lines
    opaque: bool  # its content changed, and git takes it for binary


def no_index(git: Git) -> dict[str, str]:
    return {"GIT_INDEX_FILE": os.path.join(git.directory, "opbot-no-index")}


def diff_trees(git: Git, base: str, head: str) -> list[Change]:
    """`git` must see no work tree and no index, or their `.gitattributes` could hide a file's lines."""
    output = git.call(
        *("diff-tree", "-r", "-z", "--raw", "--patch", "--full-index", "--unified=3", "--find-renames", "-l2000"),
        *("--no-ext-diff", "--no-textconv", "--ignore-submodules=none", base, head),
        env={**no_index(git), "GIT_DIFF_OPTS": ""},
        settings={"core.bigFileThreshold": "4m", "diff.suppressBlankEmpty": "false"},
    ).stdout
    listing, _, patch = output.partition(b"\0\0")
    lines_by_ids = parse_patch(patch)
    fields = iter(listing.split(b"\0") if listing else ())
    changes = []
    for record in fields:
        _, _, old_id, new_id, letter = record.split()
        status = _STATUSES.get(letter[:1], "modified")
        first = path_of(next(fields))
        path = path_of(next(fields)) if status == "renamed" else first
        # A file that became a link, or the reverse, is shown as a removal and an addition.
        lines = lines_by_ids.get((old_id, new_id)) or lines_by_ids.get((b"0" * len(new_id), new_id), Lines())
        if old_id == new_id:
            lines = Lines()
        opaque = old_id != new_id and not lines.hunks
        changes.append(Change(path, None if status == "added" else first, status, lines, opaque))
    return sorted(changes)


def parse_patch(patch: bytes) -> dict[tuple[bytes, bytes], Lines]:
    """The lines of each file's patch, by its two blob ids, so that no quoted name has to be read."""
    from unidiff.errors import UnidiffParseError
    from unidiff.patch import PatchSet

    found = {}
    for section in patch.split(b"\ndiff --git "):
        header, marker, body = section.partition(b"\n@@ ")
        ids = _IDS.search(header)
        if ids is None:
            continue
        if not marker:
            found[ids[1], ids[2]] = Lines()
            continue
        text = (b"--- a\n+++ b\n@@ " + body.removesuffix(b"\n") + b"\n").decode("latin-1")
        try:
            (file,) = PatchSet(io.StringIO(text, newline="\n"))
            if not file:
                raise ValueError("no hunk")
        except (UnidiffParseError, ValueError) as error:
            raise SourceError(f"cannot read the diff of blob {ids[2][:12].decode()}: {error}") from None
        found[ids[1], ids[2]] = Lines(
            tuple(
                Hunk(
                    range(hunk.source_start, hunk.source_start + hunk.source_length),
                    range(hunk.target_start, hunk.target_start + hunk.target_length),
                )
                for hunk in file
            ),
            frozenset(line.target_line_no or 0 for hunk in file for line in hunk if line.is_added),
            file.removed,
        )
    return found
