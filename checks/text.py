"""Words for people, in each language."""

from __future__ import annotations

from typing import NamedTuple

from checks.findings import Language


class Text(NamedTuple):
    en: str
    zh: str

    def pick(self, language: Language) -> str:
        return self.zh if language == "zh" else self.en
