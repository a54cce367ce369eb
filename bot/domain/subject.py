"""Names one pull request or issue."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

_KEY = re.compile(r"(.+)([!#])([^!#]+)")


@dataclass(frozen=True, slots=True)
class Subject:
    repo: str  # org/name
    # On some forges a pull request and an issue can share a number, and a number can hold letters.
    kind: Literal["pull", "issue"]
    number: str

    @property
    def key(self) -> str:
        return f"{self.repo}{'!' if self.kind == 'pull' else '#'}{self.number}"

    @classmethod
    def from_key(cls, key: str) -> Subject:
        match = _KEY.fullmatch(key)
        if not match:
            raise ValueError(f"not a pull request or issue key: {key!r}")
        return cls(match[1], "pull" if match[2] == "!" else "issue", match[3])
