"""Turns a file as people save it into one form, keeping its line numbers."""

from __future__ import annotations

import codecs

_MARKS = ((codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be"))


def detect(raw: bytes) -> tuple[bytes, str]:
    """The byte order mark that a file starts with, if any, and the codec of the rest."""
    for mark, codec in _MARKS:
        if raw.startswith(mark):
            return mark, codec
    try:
        raw.decode()
    except UnicodeDecodeError:
        # One stray byte must not turn a UTF-8 file's Chinese into other characters.
        loose = raw.decode(errors="replace")
        wide = sum("\u4e00" <= character <= "\u9fff" for character in loose)
        if loose.count("\ufffd") * 4 > wide:
            return b"", "gb18030"
    return b"", "utf-8"


def normalise(raw: bytes) -> bytes | None:
    """Valid UTF-8 with no byte order mark and every line ended by LF; None for a binary file."""
    data = raw
    if not raw.isascii():
        mark, codec = detect(raw)
        data = raw[len(mark) :].decode(codec, errors="replace").encode()
    if b"\0" in data:
        return None
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n")
    return data if data.endswith(b"\n") or not data else data + b"\n"
