"""A review or a scan as a Markdown report: the summary comment's review section, uncut."""

from __future__ import annotations

import sys

from bot.domain.advice import Advice
from bot.domain.records import ReviewOutcome
from bot.render.markdown import render, tidy
from bot.render.review_view import ReviewView
from bot.render.summary import Room
from checks.findings import Language, Result

_BOUNDLESS = Room(rows=0, findings=sys.maxsize, files=sys.maxsize, items=sys.maxsize)


def render_review(result: Result, language: Language, advice: Advice | None = None) -> str:
    return tidy(
        render(
            language,
            "layout/review.md.j2",
            review=ReviewView(result),
            outcome=ReviewOutcome("done", result, advice=advice),
            room=_BOUNDLESS,
            pull=None,
            links=None,
        )
    )
