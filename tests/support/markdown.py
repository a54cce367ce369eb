"""Reads a comment as a forge would show it."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from markdown_it import MarkdownIt

_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@dataclass
class Page:
    tags: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    text: str = ""  # all that a reader sees
    live: str = ""  # what a forge searches for mentions and references: the text outside code


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.page = Page()
        self._in_code = self._in_cell = False

    def handle_starttag(self, tag, attrs):
        self.page.tags.append(tag)
        self.page.links += [value for name, value in attrs if name in ("href", "src")]
        self.page.live += " "
        if tag == "code":
            self._in_code = True
        elif tag == "tr":
            self.page.rows.append([])
        elif tag in ("td", "th"):
            self._in_cell = True
            self.page.rows[-1].append("")

    def handle_endtag(self, tag):
        self._in_code &= tag != "code"
        self._in_cell &= tag not in ("td", "th")

    def handle_comment(self, data):
        self.page.comments.append(data.strip())

    def handle_data(self, data):
        self.page.text += data
        if not self._in_code:
            self.page.live += data
        if self._in_cell:
            self.page.rows[-1][-1] += data


def read(markdown):
    reader = _Reader()
    reader.feed(_PARSER.render(markdown))
    reader.close()
    return reader.page


def mentions(markdown):
    return re.findall(r"(?<![A-Za-z0-9])@([\w-]+)", read(markdown).live)
