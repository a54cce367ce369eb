"""Keeps all workers together under a forge's rate limits, with people's commands ahead of sweeps.

`spend` and `pause` are pure; `Budget` applies them to a shared store.
"""

from __future__ import annotations

import json
import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import Enum
from typing import Protocol

from bot.forge.protocol import RateLimited

_SLOTS = 60  # calls are counted in this many slots a window, which keeps the stored text small
_BACKGROUND_SHARE = 0.3
_PATIENCE = 65.0


class Priority(Enum):
    """The value is how full a window may be for such a call to go out."""

    COMMAND = 1.0
    EVENT = 0.8
    BACKGROUND = 0.6


@dataclass(frozen=True, slots=True)
class Limit:
    calls: int
    seconds: int
    writes_only: bool = False

    @property
    def name(self) -> str:
        return f"{'writes' if self.writes_only else 'calls'}/{self.seconds}s"


@dataclass(frozen=True, slots=True)
class Ledger:
    # By counter: (the time at which they leave the window, calls), soonest first.
    spent: dict[str, list[tuple[float, int]]] = field(default_factory=dict)
    paused_until: float = 0.0

    @classmethod
    def load(cls, text: str | None) -> Ledger:
        return cls(**json.loads(text)) if text else cls()

    def dump(self) -> str:
        return json.dumps({"spent": self.spent, "paused_until": self.paused_until}, separators=(",", ":"))

    def live(self, counter: str, now: float) -> list[tuple[float, int]]:
        return [(expiry, count) for expiry, count in self.spent.get(counter, ()) if expiry > now]


def spend(
    ledger: Ledger, limits: Sequence[Limit], now: float, level: Priority, calls: int = 1, *, write: bool = False
) -> tuple[Ledger, float]:
    """The ledger with the calls entered, and 0; or the same ledger, and the seconds until they may fit."""
    wait = ledger.paused_until - now
    entered = {}
    for limit in limits:
        if limit.writes_only and not write:
            continue
        shares = {limit.name: level.value}
        if level is Priority.BACKGROUND:
            shares[f"{limit.name} background"] = _BACKGROUND_SHARE
        slot = limit.seconds / _SLOTS
        expiry = (math.floor(now / slot) + 1) * slot + limit.seconds
        for counter, share in shares.items():
            live = ledger.live(counter, now)
            wait = max(wait, _room_at(live, int(limit.calls * share) - calls) - now)
            counts = dict(live)
            counts[expiry] = counts.get(expiry, 0) + calls
            entered[counter] = sorted(counts.items())
    if wait > 0:
        return ledger, wait
    return Ledger(ledger.spent | entered, ledger.paused_until), 0.0


def pause(ledger: Ledger, until: float) -> Ledger:
    return Ledger(ledger.spent, max(ledger.paused_until, until))


def _room_at(live: Sequence[tuple[float, int]], allowed: int) -> float:
    """When no more than `allowed` of the calls are left in the window."""
    left, when = sum(count for _, count in live), 0.0
    for expiry, count in live:
        if left <= allowed:
            break
        left, when = left - count, expiry
    return when


class BudgetStore(Protocol):
    def update(self, key: str, change: Callable[[str | None], str]) -> None:
        """Atomically replace the text under `key`. `change` may be called more than once."""


class MemoryStore:
    def __init__(self) -> None:
        self._texts: dict[str, str] = {}
        self._lock = threading.Lock()

    def update(self, key: str, change: Callable[[str | None], str]) -> None:
        with self._lock:
            self._texts[key] = change(self._texts.get(key))


@dataclass(frozen=True, slots=True)
class Clock:
    now: Callable[[], float] = time.time
    sleep: Callable[[float], None] = time.sleep


_urgency: ContextVar[tuple[Priority, float]] = ContextVar("urgency", default=(Priority.EVENT, _PATIENCE))


@contextmanager
def priority(level: Priority, patience: float = _PATIENCE) -> Iterator[None]:
    """Calls inside have this priority. One that would wait over `patience` seconds raises `RateLimited`."""
    token = _urgency.set((level, patience))
    try:
        yield
    finally:
        _urgency.reset(token)


class Budget:
    def __init__(self, key: str, limits: Sequence[Limit], store: BudgetStore, clock: Clock) -> None:
        self._key = key
        self._limits = limits
        self._store = store
        self.clock = clock
        self._thread = threading.local()
        self._paused_until = 0.0

    @property
    def reserved(self) -> bool:
        return getattr(self._thread, "reserved", None) is not None

    def take(self, *, write: bool) -> None:
        """Wait for room for one call."""
        if not self.reserved:
            self._wait(1, *_urgency.get(), write=write)
        elif self._thread.reserved > 0:
            self._thread.reserved -= 1
        else:
            self._wait(1, Priority.COMMAND, 0, write=write)

    @contextmanager
    def reserve(self, calls: int) -> Iterator[None]:
        self._wait(calls, Priority.COMMAND, _urgency.get()[1], write=True)
        self._thread.reserved = calls
        try:
            yield
        finally:
            self._thread.reserved = None

    def pause(self, seconds: float) -> None:
        """The forge asked for quiet: every worker keeps it."""
        until = self._paused_until = self.clock.now() + seconds
        self._store.update(self._key, lambda text: pause(Ledger.load(text), until).dump())

    def _wait(self, calls: int, level: Priority, patience: float, *, write: bool) -> None:
        deadline = self.clock.now() + patience
        while (wait := self._try(calls, level, write)) > 0:
            if self.clock.now() + wait > deadline:
                raise RateLimited(f"the forge's rate limit leaves no room for {math.ceil(wait)} s", retry_after=wait)
            self.clock.sleep(wait)

    def _try(self, calls: int, level: Priority, write: bool) -> float:
        if not self._limits:  # nothing to count, so spare the store a write for every call
            return self._paused_until - self.clock.now()
        wait = 0.0

        def change(text: str | None) -> str:
            nonlocal wait
            ledger, wait = spend(Ledger.load(text), self._limits, self.clock.now(), level, calls, write=write)
            return ledger.dump()

        self._store.update(self._key, change)
        return wait
