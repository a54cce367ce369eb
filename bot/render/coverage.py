"""How far a changed file was checked, in the same terms for the summary comment and the command line."""

from __future__ import annotations

from pathlib import PurePosixPath
from typing import Literal

from checks.findings import ChangedFile

Coverage = Literal["checked", "lightly", "partly", "skipped", "unchecked"]


def coverage(file: ChangedFile, skipped: set[str]) -> Coverage:
    if file.path in skipped or any(str(folder) in skipped for folder in PurePosixPath(file.path).parents):
        return "partly" if file.examined_by else "skipped"
    if not file.examined_by:
        return "unchecked"
    # The rules are written for host code, APIs and operators' docs. Elsewhere only a few narrow ones apply.
    return "checked" if file.layer in ("host", "api") or (file.layer == "docs" and file.operator) else "lightly"
