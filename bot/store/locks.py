"""Named locks that hold across threads and processes, and that the death of their holder frees."""

from __future__ import annotations

import fcntl
import hashlib
import os
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Protocol

import sqlalchemy as sa

StillHeld = Callable[[], bool]


class Busy(Exception):
    """Another holds the lock, and the caller would not wait."""


class Locks(Protocol):
    def hold(self, name: str, *, wait: bool = True) -> AbstractContextManager[StillHeld]: ...


@contextmanager
def hold_within(locks: Locks, name: str, patience: float | None) -> Iterator[None]:
    """Raises `Busy` after that many seconds; with None, waits as long as it takes."""
    deadline = time.monotonic() + (patience or 0)
    with ExitStack() as held:
        while True:
            try:
                held.enter_context(locks.hold(name, wait=patience is None))
                break
            except Busy:
                if time.monotonic() >= deadline:
                    raise
                time.sleep(0.02)
        yield


def _digest(name: str) -> bytes:
    return hashlib.sha256(name.encode(errors="backslashreplace")).digest()


class FileLocks:
    """For the processes of one machine."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @contextmanager
    def hold(self, name: str, *, wait: bool = True) -> Iterator[StillHeld]:
        path = self._folder / _digest(name).hex()[:32]
        while True:
            self._folder.mkdir(parents=True, exist_ok=True)
            with path.open("ab") as file:
                try:
                    fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
                except BlockingIOError:
                    raise Busy(f"another holds the lock on {name}") from None
                # A holder removes the file as it leaves, so whoever waited on that file must start again.
                if not _is_linked(file.fileno()):
                    continue
                try:
                    yield lambda: _is_linked(file.fileno())
                finally:
                    if _is_linked(file.fileno()):
                        path.unlink(missing_ok=True)
                return


def _is_linked(descriptor: int) -> bool:
    return os.fstat(descriptor).st_nlink > 0


class AdvisoryLocks:
    """For all processes that share a Postgres database. A lock lasts as long as its connection."""

    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine.execution_options(isolation_level="AUTOCOMMIT")

    @contextmanager
    def hold(self, name: str, *, wait: bool = True) -> Iterator[StillHeld]:
        number = sa.literal(int.from_bytes(_digest(name)[:8], "big", signed=True), sa.BigInteger)
        with self._engine.connect() as connection:
            if wait:
                connection.execute(sa.select(sa.func.pg_advisory_lock(number)))
            elif not connection.scalar(sa.select(sa.func.pg_try_advisory_lock(number))):
                raise Busy(f"another holds the lock on {name}")
            try:
                yield lambda: _succeeds(connection, sa.literal(1))
            finally:
                if not _succeeds(connection, sa.func.pg_advisory_unlock(number)):
                    connection.invalidate()


def _succeeds(connection: sa.Connection, expression: sa.ColumnElement[int]) -> bool:
    if connection.invalidated:  # it would reconnect, and the new connection holds no lock
        return False
    try:
        connection.execute(sa.select(expression))
    except sa.exc.SQLAlchemyError:
        return False
    return True
