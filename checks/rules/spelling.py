"""A misspelling that is new to a page or a source file: in a doc's text, a comment, or a name that the file declares.

Misspellings are those in codespell's dictionary, less the profile's own words. Names are split at capitals and
underscores. A misspelt name soon spreads to callers and docs, and in a public header it can never be corrected. A name
that comes from elsewhere is not the author's to correct, and is left alone. Log messages belong to `log-text`.
Each word is reported once a file. Kernels are not read.

## Bad

```cpp
const aclTensor* weightOptioanl,  // the shpe is [C]
```

## Good

```cpp
const aclTensor* weightOptional,  // the shape is [C]
```
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from checks.context import Context
from checks.cpp.source import find_word, source_of
from checks.layout import Place
from checks.rule import FileRule, Hit
from checks.rules._spelling import Dictionary, corrections, misspellings, words_in
from checks.rules._text import line_at
from checks.text import Text

_PART = re.compile(rb"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_DECLARED = re.compile(rb"(?:\b(?!return|else|case|new|using|namespace)\w+|>)[ *&]+$")
_ADDRESS = re.compile(rb"(?:://|\]\(|href=|src=|#include)\S*\s?\S*$")
_MIN_WORD = 4
_MIN_PART = 5  # shorter parts of names are mostly abbreviations
_MAX_REMEMBERED = 200_000

_sound: set[bytes] = set()


class Spelling(FileRule):
    id = "spelling"
    severity = "P3"
    title = Text("A misspelt word", "单词拼写错误")
    added_only = True

    def examines(self, place: Place) -> bool:
        return place.is_markdown or (place.is_cpp and place.layer in ("host", "api", "graph"))

    def check(self, context: Context, place: Place) -> Iterator[Hit]:
        data, allowed = context.require(place.path), context.profile.view(Dictionary).words
        found: dict[bytes, tuple[int, bytes]] = {}
        for token in _suspects(data):
            part = _misspelt_part(token).lower()
            at = None if part in allowed else _own_mention(context, place, token)
            if at is not None:
                found[part] = min(found.get(part, (at, token)), (at, token))
        for part, (at, token) in sorted(found.items()):
            word, shown = part.decode(), [f"`{choice}`" for choice in corrections(part)]
            where = (
                Text("", "") if token.lower() == part else Text(f" in `{token.decode()}`", f"`{token.decode()}` 中的 ")
            )
            message = Text(
                f"`{word}`{where.en} is misspelt. Write {' or '.join(shown)}.",
                f"{where.zh}`{word}` 拼写有误，应为 {' 或 '.join(shown)}。",
            )
            yield Hit(place.path, line_at(data, at), message, facets=frozenset({word}))


def _suspects(data: bytes) -> list[bytes]:
    """Most tokens were seen in earlier files, and the parts of the rest are looked up all at once."""
    tokens = words_in(data) - _sound
    parts = b" ".join(_PART.findall(b" ".join(tokens))).lower().split()
    wrong = [part for part in misspellings().intersection(parts) if len(part) >= _MIN_WORD]
    found = {token for part in wrong for token in tokens if part in token.lower() and _misspelt_part(token)}
    if len(_sound) < _MAX_REMEMBERED:
        _sound.update(tokens - found)
    return sorted(found)


def _misspelt_part(token: bytes) -> bytes:
    """Empty if there is none."""
    parts = _PART.findall(token)
    least = _MIN_WORD if parts == [token] and not token.isupper() else _MIN_PART
    return next((part for part in parts if len(part) >= least and part.lower() in misspellings()), b"")


def _own_mention(context: Context, place: Place, token: bytes) -> int | None:
    """The first place where the file itself chose the spelling."""
    data = context.require(place.path)
    offsets = [
        at
        for at in find_word(data, token)
        if data[at - 1] not in b"\\%" and not data.startswith(b"'t", at + len(token))
        if not _ADDRESS.search(data, max(data.rfind(b"\n", 0, at), at - 200, 0), at)
    ]
    is_word = token.isalpha() and token[1:].islower()
    if place.is_markdown:
        return next(iter(offsets), None) if is_word else None
    code = source_of(context, place.path).code
    in_code = [at for at in offsets if code.startswith(token, at)]
    if in_code:
        is_declared = len(token) >= _MIN_PART and _DECLARED.search(code, max(0, in_code[0] - 60), in_code[0])
        return in_code[0] if is_declared else None
    return next((at for at in offsets if is_word and code.count(b'"', 0, at) % 2 == 0), None)
