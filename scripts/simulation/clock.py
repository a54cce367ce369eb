"""Simulated time for ordinary blocking code: one thread runs at a time, and time moves only while all of them wait."""

from __future__ import annotations

import heapq
import itertools
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime


class _Ended(BaseException):
    """Unwinds the threads that are still asleep when the simulation ends."""


class SimulatedClock:
    def __init__(self, start: float) -> None:
        self.time = self._end = start
        self._due: list[tuple[float, int, Callable[[], None]]] = []
        self._order = itertools.count()
        self._yielded = threading.Semaphore(0)
        self._sleepers: set[threading.Semaphore] = set()
        self._held: set[str] = set()
        self._ended = False
        self._errors: list[Exception] = []

    def now(self) -> datetime:
        return datetime.fromtimestamp(self.time, UTC)

    def after(self, seconds: float, action: Callable[[], None]) -> None:
        """`action` must not sleep."""
        heapq.heappush(self._due, (self.time + seconds, next(self._order), action))

    def spawn(self, work: Callable[[], None]) -> None:
        def body() -> None:
            try:
                work()
            except _Ended:
                pass
            except Exception as error:
                self._errors.append(error)
            finally:
                self._yielded.release()

        self.after(0, lambda: self._switch(threading.Thread(target=body, daemon=True).start))

    def sleep(self, seconds: float) -> None:
        if self.time + seconds < min(self._end, self._due[0][0] if self._due else self._end):
            self.time += seconds  # it would be the next to run anyway
            return
        wake = threading.Semaphore(0)
        self._sleepers.add(wake)
        self.after(seconds, lambda: self._switch(wake.release))
        self._yielded.release()
        wake.acquire()
        self._sleepers.remove(wake)
        if self._ended:
            raise _Ended

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        while name in self._held:
            self.sleep(0.25)
        self._held.add(name)
        try:
            yield
        finally:
            self._held.remove(name)

    def run(self, seconds: float) -> None:
        self._end = self.time + seconds
        while self._due and self._due[0][0] <= self._end and not self._errors:
            self.time, _, action = heapq.heappop(self._due)
            action()
        self.time, self._ended = self._end, True
        for wake in list(self._sleepers):
            self._switch(wake.release)
        if self._errors:
            raise self._errors[0]

    def _switch(self, resume: Callable[[], None]) -> None:
        resume()
        self._yielded.acquire()
