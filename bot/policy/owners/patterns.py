"""Path patterns of owners files: written from the root, matched by whole parts, with `*`, `?` and `**`."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator

from wcmatch import glob

_FLAGS = glob.GLOBSTAR | glob.DOTGLOB | glob.FORCEUNIX | glob.CASE


def literal_prefix(pattern: str) -> str | None:
    """The file or folder that a pattern names, or None if it has a wildcard. The root is the empty string."""
    prefix = "" if pattern == "**" else pattern.removesuffix("/**")
    return None if "*" in prefix or "?" in prefix else prefix


@functools.lru_cache(maxsize=4096)
def compile_pattern(pattern: str) -> re.Pattern[str]:
    """A pattern covers the files that it names and all below the folders, but a final `/*` stays in its folder."""
    escaped = pattern.replace("\\", "\\\\").replace("[", "\\[")
    forms = [escaped] if pattern.rpartition("/")[2] in ("*", "**") else [escaped, f"{escaped}/**"]
    expressions, _ = glob.translate(forms, flags=_FLAGS)
    # wcmatch ends with `$`, which would also match before a line feed at the end of a name.
    return re.compile("|".join(f"(?:{expression})\\Z" for expression in expressions))


def fixed_text(pattern: str) -> str:
    """Text that every matching path holds: looking for it is far quicker than matching."""
    return max((part.strip("/") for part in re.split(r"[*?]", pattern)), key=len)


def from_root(path: str) -> str:
    """The pattern for a path of `.opbot.yaml` or sig-info, where a lone `*` stands for everything."""
    return "**" if path == "*" else path


def precedence(pattern: str) -> tuple[int, int]:
    """Sorts wildcards before plain paths, and within each kind the most specific first."""
    prefix = literal_prefix(pattern)
    if prefix is None:
        return 0, -len(re.sub(r"[*?]", "", pattern))
    return 1, -len(prefix)


def prefixes(path: str) -> Iterator[str]:
    """The path, each folder above it, and the root."""
    while path:
        yield path
        path = path.rpartition("/")[0]
    yield ""
