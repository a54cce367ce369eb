"""A C++ file's `#include` lines, and the files that they lead to."""

from __future__ import annotations

import bisect
import posixpath
from typing import NamedTuple

from checks.context import Context, fact, file_fact
from checks.cpp.lazy import lazy_pattern
from checks.cpp.masking import blank_literals
from checks.layout import Place
from checks.profile import Profile

_DIRECTIVE = lazy_pattern(rb"#[ \t]*(\w+)[ \t]*([^\n]*)")
_QUOTED = lazy_pattern(rb'#[ \t]*include[ \t]*"([^"\n]{1,400})"')


class Directive(NamedTuple):
    start: int
    end: int
    name: str
    is_conditional: bool  # under an `#if` other than the include guard


class Include(NamedTuple):
    name: str
    start: int  # of the name


class Staged(NamedTuple):
    """A kernel's file where it is compiled: the build copies each kernel folder there, under its operator's name."""

    operator: str
    path: str


class Preprocessed(NamedTuple):
    directives: list[Directive]

    def has_directive(self, offset: int) -> bool:
        """False in a comment."""
        return self._at(offset) is not None

    def is_unconditional(self, offset: int) -> bool:
        directive = self._at(offset)
        return directive is not None and not directive.is_conditional

    def _at(self, offset: int) -> Directive | None:
        index = bisect.bisect(self.directives, offset, key=lambda one: one.start) - 1
        return self.directives[index] if index >= 0 and offset < self.directives[index].end else None


@file_fact
def preprocessed(data: bytes, path: str, profile: Profile) -> Preprocessed:
    found = list(_DIRECTIVE.finditer(blank_literals(data)))
    own = [one for one in found if one[1] not in (b"include", b"pragma")][:2]
    is_guarded = [one[1] for one in own] == [b"ifndef", b"define"] and own[1][2].split()[1:] in ([], [b"1"])
    directives: list[Directive] = []
    depth = 0
    for one in found:
        directives.append(Directive(*one.span(), one[1].decode(), depth > 0))
        if one[1].startswith(b"if") and not (is_guarded and one is own[0]):
            depth += 1
        elif one[1] == b"endif":
            depth = max(0, depth - 1)
    return Preprocessed(directives)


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
