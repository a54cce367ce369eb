"""Secrets come from variables alone, so that none is in a process's arguments."""

from __future__ import annotations

import os
from pathlib import Path

from bot.domain.errors import OpbotError


def read_secret(name: str) -> str:
    """The variable's value, or the content of the file that `name`_FILE names; empty if neither is set."""
    value, file = os.environ.get(name, ""), os.environ.get(f"{name}_FILE", "")
    if value and file:
        raise OpbotError(f"both {name} and {name}_FILE are set: keep one")
    if not file:
        return value.strip()
    try:
        return Path(file).read_text(encoding="utf-8-sig").strip()
    except OSError as error:
        raise OpbotError(f"{name}_FILE: cannot read {file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise OpbotError(f"{name}_FILE: {file} is not UTF-8 text") from None
