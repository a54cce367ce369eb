"""A review's or a scan's result for the command line, one module a format."""

from __future__ import annotations

import importlib

from bot.render.reports.report import Report


def render(report: Report, form: str, *, colour: bool = False) -> str:
    module = importlib.import_module(f"{__name__}.as_{form}")
    return str(module.render(report, colour) if form == "text" else module.render(report))
