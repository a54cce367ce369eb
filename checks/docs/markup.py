"""The links and HTML tags of a Markdown page, apart from those in code, formulas and comments."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from checks.context import file_fact
from checks.cpp.lazy import lazy_pattern
from checks.profile import Profile

# Every branch starts with a plain byte, which lets the search skip ahead quickly.
_LITERAL = lazy_pattern(
    rb"```(?P<ticks>`*)[^`\n]*\n(?s:.*?)(?:^[ \t>]*```(?P=ticks)|\Z)"
    rb"|~~~[^~\n]*\n(?s:.*?)(?:^[ \t>]*~~~|\Z)"
    rb"|`(?P<more>`{0,2})(?!`)[^\n]{1,2000}?`(?P=more)"
    rb"|<!--(?s:.*?)(?:-->|\Z)"
    rb"|\$\$[^$]{1,20000}\$\$"
    rb"|\$(?![\s{(])(?:[^$\n<]|<(?!/[a-z]+>)){1,500}\$"
    rb"|\\[\\<\[\]`$]",
    re.MULTILINE,
)
_TO_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_INLINE_LINK = lazy_pattern(
    rb"""\]\([ \t]*(?:<([^<>\n]+)>|((?:[^\s()]|\([^\s()]*\)){1,1000}+))(?:[ \t]+(?:"[^"\n]*"|'[^'\n]*'))?[ \t]*\)"""
)
_DEFINITION = lazy_pattern(
    rb"""\n {0,3}\[(?!\^)[^\[\]\n]+\]:[ \t]*<?([^\s<>]+\.\w+(?:#\S*)?)>?(?:[ \t]+["'(].*)?(?=\n)"""
)
_HTML_LINK = lazy_pattern(rb"""<(?:a|img)\s[^<>]{0,500}?(?<![\w-])(?:href|src)\s*=\s*(?:"([^"<>\n]+)"|'([^'<>\n]+)')""")
# Most tags are cells and columns with nothing wrong, so a run of those is passed over as one match.
_TAG = lazy_pattern(
    rb"<(?:(?:td[^<>]*+>[^<]*+</td>\s*+<|th(?: [^<>]*+)?>[^<]*+</th>\s*+<|col [^<>]*+>\s*+<)*+)"
    rb"(/?)([a-zA-Z][a-zA-Z0-9]*+)(?:>|\s[^<>]{0,1000}+>|/>)"
)
_ELSEWHERE = lazy_pattern(r"[a-zA-Z][\w+.-]*:|//|www\.|#|.*[{}$<>*]")


class Link(NamedTuple):
    address: str  # as written
    text: str  # empty where it is not on the same line
    start: int  # the offset of the address


class Tag(NamedTuple):
    name: str
    closes: bool
    start: int


@file_fact
def markup_of(data: bytes, path: str, profile: Profile) -> bytes:
    """The page with what a renderer takes literally blanked, byte for byte."""
    return _LITERAL.sub(lambda match: match[0].translate(_TO_SPACES), data)


def links(markup: bytes) -> Iterator[Link]:
    for match in _INLINE_LINK.finditer(markup):
        opening = markup.rfind(b"[", max(0, match.start() - 1000), match.start())
        if opening >= 0:
            yield _link(match, markup[opening + 1 : match.start()])
    for pattern, sign in ((_DEFINITION, b"]:"), (_HTML_LINK, b"=")):
        if sign in markup:
            yield from (_link(match, b"") for match in pattern.finditer(markup))


def _link(match: re.Match[bytes], text: bytes) -> Link:
    group = match.lastindex or 0
    return Link(match[group].decode(errors="replace"), text.decode(errors="replace"), match.start(group))


def local_target(page: str, address: str) -> str | None:
    """The path from the top of the repository that a link on a page names; None if it leads elsewhere."""
    if _ELSEWHERE.match(address):
        return None
    written = unquote(re.split(r"[#?]", address.strip().replace("&amp;", "&"))[0])
    if not written:
        return None
    path = posixpath.normpath(posixpath.join(posixpath.dirname(page), written)).lstrip("/")
    return "" if path == "." else path


def tags(markup: bytes, names: frozenset[bytes]) -> Iterator[Tag]:
    """The start and end tags with those names. One that closes itself is left out."""
    for match in _TAG.finditer(markup):
        name = match[2] if match[2] in names else match[2].lower() if len(match[2]) > 1 else b""
        if name in names and not match[0].endswith(b"/>"):
            yield Tag(name.decode(), bool(match[1]), match.start(1) - 1)
