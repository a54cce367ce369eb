"""The list of rules and each rule's page, all from the rules' own files."""

from __future__ import annotations

from collections.abc import Iterable

from checks.registry import explanation
from checks.rule import Rule


def rule_list(rules: Iterable[Rule]) -> str:
    rows = [(rule.id, rule.severity, "on" if rule.default else "off", rule.title.en) for rule in rules]
    width = max(len(row[0]) for row in rows)
    return "".join(f"{name:{width}}  {severity}  {state:3}  {title}\n" for name, severity, state, title in rows)


def rule_page(rule: Rule) -> str:
    state = "On by default." if rule.default else "Off by default."
    scope = " A review reports it on added lines only." if rule.added_only else ""
    return f"# {rule.id}\n\nSeverity {rule.severity}. {state}{scope}\n\n{explanation(rule)}\n"
