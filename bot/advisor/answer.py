"""Reads a model's answer, and believes as little of it as possible."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from bot.advisor.endpoint import NoAnswer
from bot.advisor.excerpts import Excerpt
from bot.domain.advice import Remark
from checks.findings import SEVERITIES, Finding

MOST_REMARKS = 10
_LONGEST_TEXT = 600
_SHORTEST_PART = 16  # of a line, to count as a quote of it

_WORDS = {"type": "string", "maxLength": _LONGEST_TEXT}
_FIELDS = {"path": _WORDS, "quote": _WORDS, "severity": {"type": "string", "enum": SEVERITIES}, "message": _WORDS}
_FINDING = {"type": "object", "properties": _FIELDS, "required": list(_FIELDS), "additionalProperties": False}
SCHEMA = {
    "type": "object",
    "properties": {"summary": _WORDS, "findings": {"type": "array", "items": _FINDING, "maxItems": MOST_REMARKS}},
    "required": ["summary", "findings"],
    "additionalProperties": False,
}


class Answer(NamedTuple):
    summary: str
    remarks: list[Remark]
    offered: int  # findings, before any was dropped


def read_answer(content: str, shown: Sequence[Excerpt], known: Sequence[Finding]) -> Answer:
    answer = _json_in(content)
    summary, claims = answer.get("summary"), answer.get("findings", [])
    if not isinstance(summary, str) or not isinstance(claims, list):
        raise NoAnswer("malformed")
    remarks = [remark for claim in claims if (remark := _checked(claim, shown, known))]
    return Answer(_line(summary), remarks, len(claims))


def _json_in(content: str) -> dict[str, Any]:
    """Models put their reasoning, a sentence or a fence around the object."""
    text = content.rpartition("</think>")[2] if content.lstrip().startswith("<think>") else content
    try:
        found: dict[str, Any] = json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))[0]
    except (ValueError, RecursionError):
        raise NoAnswer("malformed") from None
    return found


def _checked(claim: object, shown: Sequence[Excerpt], known: Sequence[Finding]) -> Remark | None:
    if not isinstance(claim, dict) or not all(isinstance(claim.get(name), str) for name in _FIELDS):
        return None
    path, message = claim["path"], _line(claim["message"])
    lines = [line for one in shown if one.path == path for line in one.changed if _quotes(claim["quote"], line.text)]
    if not lines or not message or claim["severity"] not in SEVERITIES:
        return None
    if any(_reports(finding, path, line.line) for finding in known for line in lines):
        return None
    return Remark(claim["severity"], path, lines[0].line, _line(lines[0].text), message)


def _quotes(quote: str, line: str) -> bool:
    """The whole line or a long part of it, whatever the spacing and with or without the diff's sign."""
    quote, line = "".join(quote.split()), "".join(line.split())
    return any(
        re.search(r"\w", part) and (part == line or (len(part) >= _SHORTEST_PART and part in line))
        for part in (quote, re.sub(r"^[+-]", "", quote))
    )


def _reports(finding: Finding, path: str, line: int) -> bool:
    at_its_own_place = finding.path == path and finding.line <= line <= finding.end_line
    return at_its_own_place or any((other.path, other.line) == (path, line) for other in finding.related)


def _line(text: str) -> str:
    line = "".join(letter for letter in " ".join(text.split()) if letter.isprintable())
    return line if len(line) <= _LONGEST_TEXT else line[: _LONGEST_TEXT - 1] + "…"
