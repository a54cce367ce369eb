"""Gitee places an inline comment by its offset in a file's patch."""

from __future__ import annotations

from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchSet


def diff_positions(patch: str) -> dict[int, int]:
    """By line of the new file, its offset: 1 is the line below the first hunk header, and every line counts."""
    try:
        files = PatchSet(f"--- a/file\n+++ b/file\n{patch}")
    except UnidiffParseError:  # Gitee cuts a long patch short
        return {}
    return {
        line.target_line_no: line.diff_line_no - 3
        for file in files
        for hunk in file
        for line in hunk
        if line.target_line_no and line.diff_line_no
    }
