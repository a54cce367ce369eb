"""A model's review, for a terminal."""

from __future__ import annotations

from bot.domain.advice import Advice
from bot.render.markdown import plain, render
from checks.findings import Language


def advice_text(advice: Advice, language: Language) -> str:
    """Plain lines, with no control character."""
    return plain(render(language, "layout/advice.md.j2", advice=advice, links=None, brief=False))
