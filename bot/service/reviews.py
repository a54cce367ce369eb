"""Reviews for the service: asked for by a reconcile, run on their own queue, and kept."""

from __future__ import annotations

import functools
import hashlib
import logging
from datetime import timedelta

from bot.domain.records import ReviewOutcome
from bot.domain.reviewing import review_key
from bot.domain.settings import Settings
from bot.domain.subject import Subject
from bot.reconcile.context import Context
from bot.service.healing import healing
from bot.service.logs import current_delivery
from bot.service.review_process import Limits, ReviewFailed, review_in_subprocess
from bot.service.tasks import Queue, Task, reconcile_task
from bot.store.review_cache import ReviewCache, StoredReview
from checks.serial import load_result
from checks.source.git import Git

log = logging.getLogger(__name__)

_FAILURE_STANDS = timedelta(hours=1)  # a limit may have been hit only because the machine was busy


class QueuedReviews:
    def __init__(self, context: Context, queue: Queue, limits: Limits) -> None:
        self._context = context
        self._queue = queue
        self._limits = limits
        self._cache = ReviewCache(context.store.database)

    def outcome(self, subject: Subject, base: str, head: str, settings: Settings) -> ReviewOutcome:
        """`base` is the target's tip."""
        key = self._key(subject.repo, base, head, settings)
        stored = self._cache.get(key)
        if not self._stands(stored):
            args = {"subject": subject.key, "base": base, "head": head, "settings": settings.model_dump_json()}
            self._queue.add_once(Task("review", f"{subject.key} {key[:12]}", "reviews", args, current_delivery()))
        if stored is None:
            return ReviewOutcome("pending")
        if stored.failure:
            return ReviewOutcome("failed", reason=stored.failure)
        result = load_result(stored.result)
        return ReviewOutcome("done", result, cut_short=bool(result.skipped))

    def run(self, task: Task) -> None:
        subject, base, head = Subject.from_key(task.args["subject"]), task.args["base"], task.args["head"]
        settings = Settings.model_validate_json(task.args["settings"])
        with healing(self._context, subject.repo):
            # The worker that asked may have another mirror.
            remote = self._context.forge.remote(subject.repo)
            self._context.mirrors.fetch_commits(subject.repo, remote, subject.number, base, head)
            key = self._key(subject.repo, base, head, settings)
            if not self._stands(self._cache.get(key)):
                self._cache.put(key, self._review(subject.repo, base, head, settings))
        self._queue.add(reconcile_task(subject, delivery=task.delivery))

    def _review(self, repo: str, base: str, head: str, settings: Settings) -> StoredReview:
        git_dir = self._context.mirrors.git(repo).directory
        try:
            result = review_in_subprocess(settings, git_dir, base, head, self._limits)
        except ReviewFailed as error:
            log.error("the review failed: %s", error, exc_info=error.__cause__)
            return StoredReview(head, self._context.now(), failure=str(error))
        return StoredReview(head, self._context.now(), result)

    def _key(self, repo: str, base: str, head: str, settings: Settings) -> str:
        inputs = _git_inputs(self._context.mirrors.git(repo).directory, base, head, settings.checks.profile)
        return hashlib.sha256(f"{inputs} {head} {review_key(settings)}".encode()).hexdigest()

    def _stands(self, stored: StoredReview | None) -> bool:
        return stored is not None and (not stored.failure or self._context.now() - stored.at < _FAILURE_STANDS)


@functools.lru_cache(maxsize=4096)
def _git_inputs(git_dir: str, tip: str, head: str, profile: str | None) -> str:
    """All that a review takes from the target: the merge base, and the repository's own profile if it has one."""
    git = Git(git_dir, {"GIT_DIR": git_dir})
    merge_base = git.call("merge-base", tip, head, ok=(0, 1)).stdout.decode()
    return merge_base + (git.text("ls-tree", tip, "--", profile.strip("/") or ".") if profile else "")
