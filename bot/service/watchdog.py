"""Finds dead workers and frees their jobs, which DBOS does not do. A worker is alive while it holds its lock."""

from __future__ import annotations

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bot.service.engine import Engine
from bot.service.tasks import Task
from bot.store.database import Database
from bot.store.locks import Busy, StillHeld

log = logging.getLogger(__name__)

_ROUND_SECONDS = 1.0
# Postgres frees the lock of a worker that only lost its connection. It needs this long to notice that and exit.
_POSTGRES_GRACE_SECONDS = 3.0
EXIT_LOST_LOCK = 3


@contextmanager
def alive(database: Database, worker: str) -> Iterator[None]:
    """Hold the worker's lock, and end the process at once if it is lost: others are about to run its jobs."""
    leaving = threading.Event()

    def guard(still_held: StillHeld) -> None:
        while not leaving.wait(_ROUND_SECONDS):
            if not still_held():
                log.critical("lost the worker's lock in the database or the data folder; exiting")
                os._exit(EXIT_LOST_LOCK)

    with database.locks.hold(f"worker {worker}") as still_held:
        thread = threading.Thread(target=guard, args=[still_held], name="guard", daemon=True)
        thread.start()
        try:
            yield
        finally:
            leaving.set()
            thread.join()


class Reaper:
    def __init__(self, database: Database, engine: Engine, set_aside: Callable[[Task], None]) -> None:
        self._database = database
        self._engine = engine
        self._set_aside = set_aside
        self._grace = 0.0 if database.is_sqlite else _POSTGRES_GRACE_SECONDS
        self._dead_since: dict[str, float] = {}

    def run(self, stopping: threading.Event) -> None:
        while not stopping.is_set():
            try:
                self._reap()
            except Exception:
                if not stopping.is_set():
                    log.exception("could not look for dead workers")
            stopping.wait(_ROUND_SECONDS)

    def _reap(self) -> None:
        now = time.monotonic()
        dead = filter(self._is_dead, self._engine.busy_workers() - {self._engine.worker})
        self._dead_since = {worker: self._dead_since.get(worker, now) for worker in dead}
        for worker, since in self._dead_since.items():
            if now - since >= self._grace:
                log.warning("took over %d jobs of the dead worker %s", self._engine.recover(worker), worker)
        self._engine.collect_abandoned(self._set_aside)

    def _is_dead(self, worker: str) -> bool:
        try:
            with self._database.locks.hold(f"worker {worker}", wait=False):
                return True
        except Busy:
            return False
