"""Reads the commands in a comment. This is the only place that does."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import lru_cache
from typing import Literal

from bot.domain.commands import SPECS, CommandSpec
from bot.policy.visible_text import own_lines

_SLASH_LINE = re.compile(r"/([a-z][a-z0-9_-]*)(?:\s+(.*))?", re.IGNORECASE | re.ASCII)
_PUNCTUATED = re.compile(r"/([a-z-]+)(?:[:：,，;；!！。、]|\.(?= |$))+(.*)", re.IGNORECASE | re.ASCII)
# These are ordinary words, so they count only as a whole comment.
_BARE_WORDS = {"compile": "compile", "retry": "retest", "stop": "stop"}
_MOST_PER_COMMENT = 20


@dataclass(frozen=True, slots=True)
class Command:
    spec: CommandSpec  # for an unknown command, the nearest one
    arguments: str = ""
    fault: Literal["mistyped", "unknown"] | None = None
    typed: str = ""  # the name as it was written

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def cancels(self) -> bool:
        return self.arguments.lower() == "cancel"


@lru_cache(maxsize=2048)
def parse_commands(body: str, families: tuple[str, ...] = ()) -> tuple[Command, ...]:
    """`families` are further label families, each with its `/NAME` and `/remove-NAME`."""
    word = body.strip().lower()
    if word in _BARE_WORDS and not body.startswith(("    ", "\t")):
        return (Command(SPECS[_BARE_WORDS[word]], typed=word),)
    if "/" not in body:
        return ()
    specs = _with_families(families)
    found = (_parse_line(line.text, specs) for line in own_lines(body) if line.stands_alone)
    return tuple(command for command in found if command)[:_MOST_PER_COMMENT]


def may_hold_command(body: str) -> bool:
    """For callers that do not know the repository's label families."""
    if parse_commands(body):
        return True
    return "/" in body and any(line.stands_alone and _SLASH_LINE.fullmatch(line.text) for line in own_lines(body))


def _parse_line(text: str, specs: dict[str, CommandSpec]) -> Command | None:
    text = " ".join(text.split())
    if text.startswith("//"):
        # Anything else after two slashes is more likely pasted C++ than a mistake.
        return Command(specs["//"], text[2:], typed=text) if _fits(specs["//"], text[2:]) else None
    if (match := _PUNCTUATED.fullmatch(text)) and (name := match[1].lower()) in specs:
        # Whoever writes "/hold: it breaks" must not see it merge.
        return Command(specs[name], match[2].strip(), None if name == "hold" else "mistyped", f"/{name}")
    match = _SLASH_LINE.fullmatch(text)
    if not match:
        return None
    name, arguments = match[1].lower(), match[2] or ""
    if name in specs:
        return Command(specs[name], arguments, None if _fits(specs[name], arguments) else "mistyped", f"/{name}")
    # A name far from all of ours is a path, or another bot's command.
    nearest = get_close_matches(name, specs, n=1, cutoff=0.75)
    return Command(specs[nearest[0]], arguments, "unknown", f"/{name}") if nearest else None


def _fits(spec: CommandSpec, arguments: str) -> bool:
    return re.fullmatch(spec.arguments, arguments, re.IGNORECASE) is not None


def _with_families(families: Sequence[str]) -> dict[str, CommandSpec]:
    added = {
        prefix + family: replace(SPECS[prefix + "kind"], name=prefix + family, usage=f"/{prefix}{family} NAME")
        for family in families
        for prefix in ("", "remove-")
    }
    return added | SPECS
