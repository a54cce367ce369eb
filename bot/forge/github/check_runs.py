"""GitHub's check runs as jobs."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import UTC, datetime

from bot.domain.forge_data import Job, JobState
from bot.forge.shapes import Json, latest

_CONCLUSIONS: dict[str, JobState] = {
    "success": "success",
    "neutral": "warning",
    "skipped": "skipped",
    "cancelled": "aborted",
    "stale": "aborted",
    "action_required": "waiting",
}


def read_check_runs(runs: Iterable[Json]) -> list[Job]:
    """A name is unique only within a suite. Each suite keeps its newest, so one's success hides no other's failure."""
    newest = {
        ((run.get("check_suite") or {}).get("id"), run["name"]): run for run in sorted(runs, key=lambda run: run["id"])
    }
    jobs = [_read_check_run(run) for run in sorted(newest.values(), key=lambda run: run["id"])]
    last = {job.name: job for job in jobs}
    # A run that was cancelled in favour of a newer one has no result to hide.
    return [job for job in jobs if job.state != "aborted" or job is last[job.name]]


def _read_check_run(run: Json) -> Job:
    state: JobState = "running" if run["status"] == "in_progress" else "waiting"
    if run["status"] == "completed":
        state = _CONCLUSIONS.get(run["conclusion"], "failed")
    return Job(
        name=run["name"],
        state=state,
        at=latest(run.get("started_at"), run.get("completed_at")) or datetime.now(UTC),
        pipeline=(run.get("app") or {}).get("name", ""),
        log_url=run.get("html_url") or run.get("details_url") or "",
        description=(run.get("output") or {}).get("title") or "",
    )
