"""A C++ file's `#include` lines, and the files that they lead to."""

from __future__ import annotations

import posixpath
import re
from typing import NamedTuple

from checks.context import Context, fact, file_fact
from checks.cpp.masking import blank_literals
from checks.layout import Place
from checks.profile import Profile

_DIRECTIVE = re.compile(rb"#[ \t]*(\w+)[ \t]*([^\n]*)")
_QUOTED = re.compile(rb'#[ \t]*include[ \t]*"([^"\n]{1,400})"')
_WORD = re.compile(rb"\w*")


class Directive(NamedTuple):
    name: str
    rest: bytes  # with comments and the insides of strings blanked
    start: int
    end: int

    @property
    def word(self) -> str:
        """The macro that it names first."""
        found = _WORD.match(self.rest)
        return found[0].decode() if found else ""


class Include(NamedTuple):
    name: str
    start: int  # of the name


class Staged(NamedTuple):
    """A kernel's file where it is compiled: the build copies each kernel folder there, under its operator's name."""

    operator: str
    path: str


class Preprocessed(NamedTuple):
    text: bytes  # with comments and the insides of strings blanked
    directives: list[Directive]

    @property
    def guard(self) -> Directive | None:
        """The `#ifndef` that stands before any other condition or definition and is followed by a `#define`."""
        own = [one for one in self.directives if one.name not in ("include", "pragma")]
        is_guard = len(own) > 2 and own[0].name == "ifndef" and own[1].name == "define"
        return own[0] if is_guard and own[1].rest.split()[1:] in ([], [b"1"]) else None

    def has_directive(self, offset: int) -> bool:
        return any(one.start <= offset < one.end for one in self.directives)

    def is_unconditional(self, offset: int) -> bool:
        """Whether a directive is at that place, under no `#if` but the include guard."""
        guard = self.guard
        opened: list[Directive] = []
        for one in self.directives:
            if one.end > offset:
                return one.start <= offset and all(each == guard for each in opened)
            if one.name.startswith("if"):
                opened.append(one)
            elif one.name == "endif" and opened:
                opened.pop()
        return False


@file_fact
def preprocessed(data: bytes, path: str, profile: Profile) -> Preprocessed:
    text = blank_literals(data)
    return Preprocessed(text, [Directive(one[1].decode(), one[2], *one.span()) for one in _DIRECTIVE.finditer(text)])


@file_fact
def quoted_includes(data: bytes, path: str, profile: Profile) -> list[Include]:
    """Also those in comments and under conditions: ask `preprocessed`, which costs more, before reporting one."""
    return [Include(one[1].decode(), one.start(1)) for one in _QUOTED.finditer(data)]


def beside(path: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), name))


@fact
def operator_named(context: Context, name: str, near: str) -> str | None:
    """An operator's folder: in the category of the operator `near`, in one beside that, or in any other."""
    category = posixpath.dirname(near)
    groups = dict.fromkeys((posixpath.dirname(category), ""))
    folders = [category, *(posixpath.join(group, one) for group in groups for one in context.names(group))]
    paths = (posixpath.join(folder, name) for folder in folders)
    return next((path for path in paths if context.exists(path) and context.place(f"{path}/.").operator == path), None)


def staged(context: Context, place: Place, name: str) -> list[Staged]:
    """Where a kernel's relative include may lead: from the file's own folder, or from that of the kernel's entry."""
    kernel = f"{place.operator}/{context.profile.section('build')['kernel-folder']}/"
    if not place.path.startswith(kernel):
        return []
    own = posixpath.basename(place.operator or "")
    origins = (f"{own}/{place.path.removeprefix(kernel)}", f"{own}/.")
    return [Staged(*path.partition("/")[::2]) for path in dict.fromkeys(beside(one, name) for one in origins)]


def is_staged(context: Context, place: Place, target: Staged) -> bool:
    """Also in the shared folders, whose files the toolkit may provide."""
    section = context.profile.section("build")
    if target.operator in section["staged-shared-folders"]:
        return True
    folder = operator_named(context, target.operator, place.operator or "") if target.operator != ".." else None
    return folder is not None and context.exists(f"{folder}/{section['kernel-folder']}/{target.path}")
