"""The commands that add and remove labels, on pull requests and issues alike."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches

from bot.domain.messages import Notice
from bot.domain.settings import Settings
from bot.policy.commands import Command

_FAMILIES = ("kind", "priority", "sig")


@dataclass(frozen=True, slots=True)
class LabelRequest:
    adds: bool
    labels: tuple[str, ...]


def label_request(command: Command, settings: Settings) -> LabelRequest | None:
    """What the command asks for, or None if it is no label command."""
    words = command.arguments.split()
    if command.fault:
        return None
    if command.name == "//":
        return LabelRequest(True, (command.arguments,))
    if command.name == "label":
        return LabelRequest(words[0].lower() == "add", tuple(words[1:]))
    family = command.name.removeprefix("remove-")
    if family in _FAMILIES or family in settings.label_families:
        return LabelRequest(family == command.name, tuple(f"{family}/{word}" for word in words))
    return None


def protected_labels(settings: Settings) -> dict[str, str]:
    """Every label that opbot manages or the merge reads, by its casefolded name."""
    rules = (*settings.merge.require_labels, *settings.merge.block_labels)
    names = (*(rule.label for rule in rules), *settings.ci.job_labels.values(), *dict(settings.labels).values())
    return {name.casefold(): name for name in names}


def apply_label_request(
    request: LabelRequest,
    labels: frozenset[str],
    known: Collection[str],
    settings: Settings,
    *,
    may_create: bool,
    answer: Notice,
) -> tuple[frozenset[str], Notice | None]:
    """The labels afterwards, and the refusal if there is one, built on `answer`'s key, people and values."""
    protected = protected_labels(settings)
    # Some forges read a comma as a separator, which would smuggle in a second label.
    refused = [label for label in request.labels if protected.keys() & label.casefold().split(",")]
    if refused:
        return labels, Notice(answer.key, "managed-label", answer.people, tuple(refused), answer.values)
    if not request.adds:
        unwanted = {label.casefold() for label in request.labels}
        return frozenset(label for label in labels if label.casefold() not in unwanted), None
    spelling = {label.casefold(): label for label in known}
    for label in request.labels:
        if label.casefold() not in spelling and (not may_create or "," in label):
            offered = [name for name in known if name.casefold() not in protected]
            nearest = tuple(get_close_matches(label, offered, n=3, cutoff=0.6))
            return labels, Notice(
                answer.key, "unknown-label", answer.people, nearest, {**answer.values, "label": label}
            )
    return labels | {spelling.get(label.casefold(), label) for label in request.labels}, None
