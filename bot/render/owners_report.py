"""The text of `opbot owners`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from bot.domain.modules import Module


def explain_path(
    path: str,
    modules: Sequence[Module],
    entries: Iterable[tuple[str, str, str]],
    keepers: Sequence[str],
    names: Mapping[str, str],
) -> str:
    """`entries` are those that took a file, each as its module, its pattern and its place."""

    def people(logins: Sequence[str]) -> str:
        shown = (f"{login} ({name})" if (name := names.get(login.casefold())) else login for login in logins)
        return ", ".join(shown) or "nobody"

    used = dict.fromkeys(entries)
    lines = [path or "."]
    for module in modules:
        count = "" if module.files == (path,) else f" ({_counted(len(module.files), 'file')})"
        lines.append(f"  module   {module.name}{count}")
        for name, written, source in used:
            if name == module.name:
                cause = f"'{written}' at {source}" if written else f"none matches; the rest goes to {source}"
                lines.append(f"  entry    {cause}")
        lines.append(f"  approve  {module.approve_required} of: {people(module.approvers)}")
        lines.append(f"  lgtm     {module.lgtm_required} of: {people(module.reviewers)}")
    if keepers:
        lines.append(f"  /merge   1 of: {people(keepers)}")
    return "\n".join(lines)


def list_faults(faults: Sequence[str], entries: int, files: int) -> str:
    found = _counted(len(faults), "fault") if faults else "No faults"
    return "\n".join([*faults, f"{found} in {_counted(entries, 'path')}, checked against {_counted(files, 'file')}."])


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
