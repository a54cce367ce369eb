"""Which commands to tell people about."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from bot.domain.commands import COMMANDS, SPECS, WHO, CommandSpec, Feature
from bot.domain.settings import Settings, SigInfoOwners
from checks.findings import Language
from checks.text import Text


class CommandHelp(NamedTuple):
    name: str
    usage: str
    effect: str
    who: str


def describe_command(spec: CommandSpec, language: Language) -> CommandHelp:
    return CommandHelp(spec.name, spec.usage, Text(*spec.effect).pick(language), Text(*WHO[spec.who]).pick(language))


def offered_commands(settings: Settings, on: Literal["pull", "issue"]) -> list[CommandHelp]:
    """Those whose feature is on in this repository."""
    is_on: dict[Feature, bool] = {
        "always": True,
        "review": settings.checks.enabled,
        "approvals": settings.approvals_on,
        "cla": settings.cla_on,
        # Where CI only reports statuses, no command can start it.
        "ci": settings.ci_on and bool(settings.ci.url or settings.ci.workflow or settings.ci.labels_from),
        "merge": settings.merge.auto,
    }
    has_keepers = isinstance(settings.owners, SigInfoOwners)
    specs = [spec for spec in COMMANDS if spec.who != "keeper" or has_keepers]
    specs += [spec for family in settings.label_families for spec in _family_commands(family)]
    return [
        describe_command(spec, settings.language) for spec in specs if spec.on in (on, "both") and is_on[spec.feature]
    ]


def _family_commands(family: str) -> Iterator[CommandSpec]:
    """A repository's own label family has the commands that `kind` has."""
    for spec in (SPECS["kind"], SPECS["remove-kind"]):
        name, usage, en, zh = (words.replace("kind", family) for words in (spec.name, spec.usage, *spec.effect))
        yield replace(spec, name=name, usage=usage, effect=(en, zh))
