"""Finds the operators that an issue names, and the people behind a label."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from bot.domain.settings import IssueSettings
from bot.policy.owners import Ownership

_LONGEST_TEXT = 20_000
_HIDDEN = re.compile(r"<!--.*?(?:-->|$)", re.DOTALL)  # an issue template's own hints
_WORD = re.compile(r"[A-Za-z]\w*", re.ASCII)
_FUNCTION = re.compile(r"(aclnn[A-Z]\w*?)(?:GetWorkspaceSize)?")
_CALLED_AN_OPERATOR = re.compile(r"\s*(?:算子|(?:operator|op)\b)", re.IGNORECASE | re.ASCII)


def name_key(name: str) -> str:
    """`rms_norm` and `RmsNorm` are one operator."""
    return name.replace("_", "").lower()


def operators_by_name(folders: Iterable[str]) -> dict[str, str]:
    """Of two namesakes, the one nearer the root is the released one."""
    deepest_first = sorted(folders, key=lambda folder: (folder.count("/"), folder), reverse=True)
    return {name_key(folder.rpartition("/")[2]): folder for folder in deepest_first}


def named_in(text: str, operators: Mapping[str, str]) -> list[tuple[str, str | None]]:
    """In the order of the text: each operator with its folder, and each aclnn function with None."""
    text = _HIDDEN.sub(" ", text[:_LONGEST_TEXT])
    named: list[tuple[str, str | None]] = []
    quoted: list[tuple[str, str | None]] = []
    for word in _WORD.finditer(text):
        if function := _FUNCTION.fullmatch(word[0]):
            named.append((function[1], None))
        elif folder := operators.get(name_key(word[0])):
            if _is_meant(text, word, folder):
                named.append((folder.rpartition("/")[2], folder))
            elif text[max(0, word.start() - 1) : word.end() + 1] == f"`{word[0]}`":
                quoted.append((folder.rpartition("/")[2], folder))
    # Beside a surer name, `shape` in backticks is more likely a parameter.
    return list(dict.fromkeys(named or quoted))


def label_owners(label: str, settings: IssueSettings, ownership: Ownership | None) -> tuple[str, ...]:
    """Those set for the label; else the maintainers of the SIG, or the approvers of the module, that it names."""
    for name, people in settings.label_owners.items():
        if name.casefold() == label.casefold():
            return people
    family, _, name = label.casefold().partition("/")
    if ownership is None or family not in settings.components:
        return ()
    if family == "sig" and name in ownership.sigs:
        return ownership.sigs[name]
    return next((claim.approvers for claim in ownership.claims if claim.module.strip("/").casefold() == name), ())


def _is_meant(text: str, word: re.Match[str], folder: str) -> bool:
    """Operators such as `add` and `range` are also everyday words, which count only where they are marked as names."""
    if re.search(r"_|\d|[a-z][A-Z]", word[0]) and re.search(r"_|\d", folder.rpartition("/")[2]):
        return True
    before, after = text[: word.start()], text[word.end() : word.end() + 12]
    return ("/" in folder and (before + word[0]).endswith(folder)) or (
        _CALLED_AN_OPERATOR.match(after) is not None and not re.search(r"(?i:\bto|\bplease)\s+$", before[-10:])
    )
