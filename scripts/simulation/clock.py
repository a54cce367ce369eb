"""Simulated time for ordinary blocking code: one greenlet runs at a time, and time moves while all of them wait."""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from greenlet import getcurrent, greenlet  # type: ignore[import-untyped]


class SimulatedClock:
    def __init__(self, start: float) -> None:
        self.time = start
        self._due: list[tuple[float, int, Callable[[], None]]] = []
        self._order = itertools.count()
        self._held: set[str] = set()

    def now(self) -> datetime:
        return datetime.fromtimestamp(self.time, UTC)

    def after(self, seconds: float, action: Callable[[], None]) -> None:
        """`action` must not sleep."""
        heapq.heappush(self._due, (self.time + seconds, next(self._order), action))

    def spawn(self, work: Callable[[], None]) -> None:
        self.after(0, lambda: greenlet(work).switch())

    def sleep(self, seconds: float) -> None:
        self.after(seconds, getcurrent().switch)
        getcurrent().parent.switch()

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
        end = self.time + seconds
        while self._due and self._due[0][0] <= end:
            self.time, _, action = heapq.heappop(self._due)
            action()
        self.time = end
        self._due.clear()  # which ends the work that is still asleep
