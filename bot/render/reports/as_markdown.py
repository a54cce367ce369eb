"""The report as Markdown: the review as the summary comment shows it, uncut."""

from __future__ import annotations

from bot.render.reports.report import Report
from bot.render.review import render_review


def render(report: Report) -> str:
    return render_review(report.result, report.language, report.advice).rstrip("\n") + "\n"
