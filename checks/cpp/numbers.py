"""C++'s arithmetic types on a 64-bit Linux, and the conversions between them."""

from __future__ import annotations

from typing import Literal, NamedTuple

from checks.cpp.lazy import lazy_pattern


class Number(NamedTuple):
    sort: Literal["signed", "unsigned", "float"]
    bits: int


NUMBERS: dict[bytes, Number] = {
    **{b"int%d_t" % bits: Number("signed", bits) for bits in (8, 16, 32, 64)},
    **{b"uint%d_t" % bits: Number("unsigned", bits) for bits in (8, 16, 32, 64)},
    **dict.fromkeys((b"long", b"long int", b"long long", b"ssize_t"), Number("signed", 64)),
    **dict.fromkeys((b"size_t", b"std::size_t", b"unsigned long", b"unsigned long long"), Number("unsigned", 64)),
    **dict.fromkeys((b"unsigned", b"unsigned int"), Number("unsigned", 32)),
    b"int": Number("signed", 32),
    b"float": Number("float", 32),
    b"double": Number("float", 64),
}
_INTEGER = lazy_pattern(rb"(\d{1,9}|0x[0-9a-f]{1,7})(u?)(l{0,2})")
_FLOAT = lazy_pattern(rb"\d+(?:\.\d*(?:e[-+]?\d+)?|e[-+]?\d+)(f?)")


def literal_type(text: bytes) -> bytes:
    """Empty for a literal whose type depends on its size."""
    if match := _INTEGER.fullmatch(text.lower()):
        return match[2] + (b"int64_t" if match[3] else b"int32_t" if match[2] else b"int")
    match = _FLOAT.fullmatch(text.lower())
    return b"" if match is None else b"float" if match[1] else b"double"


def common_type(left: bytes, right: bytes) -> bytes:
    """The type in which two operands are added or compared; empty unless both are numbers."""
    if left not in NUMBERS or right not in NUMBERS:
        return b""
    widest = max(left, right, key=_rank)
    return widest if NUMBERS[widest].bits >= 32 else b"int"


def _rank(kind: bytes) -> tuple[bool, int, bool]:
    sort, bits = NUMBERS[kind]
    return sort == "float", bits, sort == "unsigned"
