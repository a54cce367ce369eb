"""Reviews for the service: asked for by a reconcile, run on their own queue, and kept."""

from __future__ import annotations

import hashlib
import logging
from datetime import UTC, datetime, timedelta

from checks.serial import load_result

from bot.domain.records import ReviewOutcome
from bot.domain.reviewing import review_key
from bot.domain.settings import Settings
from bot.domain.subject import Subject
from bot.forge.protocol import Forge
from bot.service.options import Options
from bot.service.review_process import Limits, ReviewFailed, review_in_subprocess
from bot.service.tasks import Queue, Task, reconcile_task
from bot.store.mirror import Mirrors
from bot.store.review_cache import ReviewCache, StoredReview

log = logging.getLogger(__name__)

_FAILURE_STANDS = timedelta(hours=1)  # a limit may have been hit only because the machine was busy


class QueuedReviews:
    def __init__(self, options: Options, forge: Forge, mirrors: Mirrors, cache: ReviewCache, queue: Queue) -> None:
        self._limits = Limits(options.review_seconds, options.review_megabytes)
        self._folder = str(options.data.absolute() / "cache")
        self._forge = forge
        self._mirrors = mirrors
        self._cache = cache
        self._queue = queue

    def outcome(self, subject: Subject, base: str, head: str, settings: Settings) -> ReviewOutcome:
        key = _key(base, head, settings)
        stored = self._cache.get(key)
        if not _stands(stored):
            args = {"subject": subject.key, "base": base, "head": head, "settings": settings.model_dump_json()}
            self._queue.add_once(Task("review", f"{subject.key} {key[:12]}", "reviews", args))
        if stored is None:
            return ReviewOutcome("pending")
        if stored.failure:
            return ReviewOutcome("failed", reason=stored.failure)
        result = load_result(stored.result)
        return ReviewOutcome("done", result, cut_short=bool(result.skipped))

    def run(self, task: Task) -> None:
        subject, base, head = Subject.from_key(task.args["subject"]), task.args["base"], task.args["head"]
        settings = Settings.model_validate_json(task.args["settings"])
        key = _key(base, head, settings)
        if not _stands(self._cache.get(key)):
            self._cache.put(key, self._review(subject, base, head, settings))
        self._queue.add(reconcile_task(subject))

    def _review(self, subject: Subject, base: str, head: str, settings: Settings) -> StoredReview:
        # The worker that asked may have another mirror.
        self._mirrors.fetch_commits(subject.repo, self._forge.remote(subject.repo), subject.number, base, head)
        git_dir = self._mirrors.git(subject.repo).directory
        try:
            result = review_in_subprocess(settings, git_dir, base, head, self._limits, self._folder)
        except ReviewFailed as error:
            log.error("the review failed: %s", error, exc_info=error.__cause__)
            return StoredReview(datetime.now(UTC), failure=str(error))
        return StoredReview(datetime.now(UTC), result)


def _key(base: str, head: str, settings: Settings) -> str:
    return hashlib.sha256(f"{base} {head} {review_key(settings)}".encode()).hexdigest()


def _stands(stored: StoredReview | None) -> bool:
    return stored is not None and (not stored.failure or datetime.now(UTC) - stored.at < _FAILURE_STANDS)
