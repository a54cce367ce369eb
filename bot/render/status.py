"""The status page's HTML, and the arrangements of stored pull requests that it shows."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import datetime
from functools import cache
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bot.domain.records import PullState
from bot.domain.resources import bundled
from bot.render import escape

_UNITS = (("d", 86400), ("h", 3600), ("min", 60), ("s", 1))


class RuleCount(NamedTuple):
    rule: str
    open: int  # findings on open pull requests
    findings: int
    dismissals: int


def by_repository(states: Iterable[PullState]) -> dict[str, list[PullState]]:
    grouped = defaultdict(list)
    for state in states:
        grouped[state.subject.repo].append(state)
    return grouped


def reviewer_queues(states: Iterable[PullState]) -> list[tuple[str, list[PullState]]]:
    """The longest queue first, and in each the pull requests that lack only votes."""
    queues = defaultdict(list)
    for state in sorted(states, key=lambda state: (not state.only_votes_missing, state.updated_at)):
        for login in {login.casefold() for login in state.waiting_on}:
            queues[login].append(state)
    return sorted(queues.items(), key=lambda queue: (-len(queue[1]), queue[0]))


def rule_counts(states: Iterable[PullState]) -> list[RuleCount]:
    """The most dismissed rule first."""
    still_open, findings, dismissals = Counter[str](), Counter[str](), Counter[str]()
    for state in states:
        still_open.update(state.findings if state.state == "open" else {})
        findings.update(state.findings)
        dismissals.update(state.dismissals)
    counts = [RuleCount(rule, still_open[rule], findings[rule], dismissals[rule]) for rule in findings | dismissals]
    return sorted(counts, key=lambda count: (-count.dismissals, -count.findings, count.rule))


def _relative(time: datetime, now: datetime) -> str:
    seconds = (now - time).total_seconds()
    for unit, length in _UNITS:
        if abs(seconds) >= length:
            span = f"{int(abs(seconds) // length)} {unit}"
            return f"{span} ago" if seconds > 0 else f"in {span}"
    return "now"


@cache
def _environment() -> Environment:
    made = Environment(
        loader=FileSystemLoader(bundled("templates") / "web" / "status"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters.update(relative=_relative, url=escape.url)
    return made


def render_page(name: str, **values: object) -> str:
    return _environment().get_template(f"{name}.html").render(page=name, **values)
