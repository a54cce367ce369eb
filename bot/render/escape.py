"""Makes untrusted text inert in a forge's Markdown.

Markdown's own escapes are not enough. Forges look for mentions, references and addresses after parsing, and users'
scripts search the raw comment, so those patterns are split by a zero-width space. Every result is one line, and
holds no `<` or `|` of its input.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from urllib.parse import quote, urlsplit

from markupsafe import Markup

GAP = "\u200b"
LONGEST = 600

_SPACES = re.compile(r"\s+")
# Controls, lone surrogates from undecodable file names, and the marks that reorder text.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")

# The gap goes at the end of each match.
_LIVE_ANYWHERE = r"""
    (?<![A-Za-z0-9])@(?=\S)                     # a mention
  | \#(?=\d|I[0-9A-Z]{4}) | !(?=\d)             # an issue or a pull request
  | (?i:GH-)(?=\d)
  | (?:^|\()\s*\d+\s*(?=/\s*\d+\s*(?:\)|$))     # a vote count
  | (?i:PR(?=\sApproval\sProgress) | Module(?=\sApproval\sDetails) | CLA(?=\sSignature) | opbot(?=:))
  | :(?=//)
"""
_LIVE_OUTSIDE_CODE = r"""
  | @(?=\S)                                     # a mail address
  | (?i:www)(?=\.) | \w(?=\.(?i:com|org|net|io|cn|dev|app|ru|xyz|top|info|co|me)\b) | \w(?=\.[A-Za-z]{2,}/)
  | \[(?=\[)                                    # Gitea's wiki link
  | :(?=(?:[a-z+-][\w+-]*|100|1234):)           # an emoji, as in a::b::c
  | ^(?=[-+=\#/:]|\d+[.)](?:\s|$))              # a block or a command, at the start of a line
"""
_IN_CODE = re.compile(_LIVE_ANYWHERE, re.VERBOSE)
_IN_TEXT = re.compile(_LIVE_ANYWHERE + _LIVE_OUTSIDE_CODE, re.VERBOSE)

# Entities are named, since a numbered one looks like an issue. A backslash before a bracket would open a formula.
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "|": "&vert;", "[": "&lsqb;", "]": "&rsqb;", "\\": "&bsol;"}
_HTML = re.compile(r"[&<>|\[\]\\]")
_MARKDOWN = re.compile(r"[&<>|\[\]\\`*~$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")
_LOGIN = re.compile(r"\w[\w.-]*(/[\w.-]+)?", re.ASCII)
_CODE_SPAN = re.compile(r"`([^`]+)`")


def one_line(value: str, longest: int = LONGEST) -> str:
    line = _UNPRINTABLE.sub("\ufffd", _SPACES.sub(" ", value)).strip()
    return line if len(line) <= longest else line[: longest - 1] + "…"


def _split(pattern: re.Pattern[str], value: str) -> str:
    return pattern.sub(lambda match: match[0] + GAP, value)


def _escaped(special: re.Pattern[str], line: str) -> Markup:
    return Markup(special.sub(lambda match: _ENTITIES.get(match[0], "\\" + match[0]), _split(_IN_TEXT, line)))


def text(value: str, longest: int = LONGEST) -> Markup:
    """For a paragraph, a list item, a table cell or a link's label."""
    return _escaped(_MARKDOWN, one_line(value, longest))


def html(value: str, longest: int = LONGEST) -> Markup:
    """For the content of an HTML block, such as `<summary>` or `<td>`, where a backslash would show."""
    return _escaped(_HTML, one_line(value, longest))


def code(value: str, longest: int = LONGEST) -> Markup:
    """As `text`, in a fixed-width face."""
    line = one_line(value, longest)
    if not line:
        return Markup()
    if re.search(r"[`<|\[\]]", line):
        return Markup(f"<code>{_escaped(_MARKDOWN, line)}</code>")
    return Markup(f"`{_split(_IN_CODE, line)}`")


def prose(value: str, longest: int = LONGEST) -> Markup:
    """As `text`, but what stands between backticks stays code."""
    # Two spans side by side would read as one with a double backtick.
    parts = _CODE_SPAN.split(one_line(value, longest).replace("``", f"`{GAP}`"))
    return Markup().join(code(part) if index % 2 else _escaped(_MARKDOWN, part) for index, part in enumerate(parts))


def url(value: str) -> Markup:
    """A web address for a link's target or an `href`; empty for anything else."""
    try:
        parts = urlsplit(value)
    except ValueError:
        return Markup()
    if not value.startswith(("http://", "https://")) or not parts.hostname or "@" in parts.netloc or len(value) > 2000:
        return Markup()
    return Markup(quote(value, safe="%/:?#=&+,;", errors="replace").replace("&", "&amp;"))


def link(label: str, address: str) -> Markup:
    """`label` alone if the address is not a web address. A label that is not yet escaped is taken as text."""
    shown = label if isinstance(label, Markup) else text(label)
    target = url(address)
    return Markup(f"[{shown}]({target})") if target else shown


def mentions(logins: Iterable[str]) -> Markup:
    """The one way to notify people."""
    return Markup(" ").join(Markup(f"@{login}") if _LOGIN.fullmatch(login) else text(login) for login in logins)


def block(source: str, info: str = "") -> Markup:
    """A fenced block. See `is_verbatim` before offering it as a change to apply."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", source))])
    return Markup(f"{fence}{info}\n{_inert_lines(source)}\n{fence}")


def is_verbatim(source: str) -> bool:
    """Whether `block` shows `source` unchanged."""
    return _inert_lines(source) == source.removesuffix("\n")


def _inert_lines(source: str) -> str:
    lines = _UNPRINTABLE.sub("\ufffd", source.removesuffix("\n")).split("\n")
    return "\n".join(re.sub(r"^(\s*)(?=/[A-Za-z]|\|[^|])", rf"\1{GAP}", _split(_IN_CODE, line)) for line in lines)
