"""Finds the rules: one in each public module of `checks.rules`."""

from __future__ import annotations

import functools
import importlib
import os
import sys
from collections.abc import Mapping

import checks.rules
from checks.rule import Rule


def rule_ids() -> list[str]:
    """Every rule's id, which is its file's name. Imports no rule."""
    names = os.listdir(checks.rules.__path__[0])
    return sorted(name[:-3].replace("_", "-") for name in names if name.endswith(".py") and name[0] != "_")


@functools.cache
def is_operator_rule(rule_id: str) -> bool:
    """Read off the rule's text. Those rules import the whole contract reader, which many reviews never need."""
    with open(os.path.join(checks.rules.__path__[0], f"{rule_id.replace('-', '_')}.py"), "rb") as file:
        return b"(OperatorRule):" in file.read()


@functools.cache
def load_rule(rule_id: str) -> Rule:
    module = importlib.import_module(f"checks.rules.{rule_id.replace('-', '_')}")
    (found,) = (
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Rule) and getattr(value, "id", None) == rule_id
    )
    return found()


def all_rules() -> Mapping[str, Rule]:
    return {rule_id: load_rule(rule_id) for rule_id in rule_ids()}


def explanation(rule: Rule) -> str:
    """The rule's own page, as Markdown."""
    return (sys.modules[type(rule).__module__].__doc__ or "").strip()
