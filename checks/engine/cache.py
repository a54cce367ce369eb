"""Keeps a scan's results on disk. It is bounded and safe to delete, and no fault in it ever fails a scan."""

from __future__ import annotations

import contextlib
import os
import sqlite3
import time
import zlib
from collections.abc import Mapping, Sequence

MAX_BYTES = 64 << 20
_SCHEMA = "CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, used INTEGER, value BLOB)"
_EVICT = """
DELETE FROM results WHERE rowid IN (
    SELECT id FROM (
        SELECT rowid AS id, sum(length(key) + length(value)) OVER (ORDER BY used DESC, rowid) AS total FROM results
    ) WHERE total > ?
)
"""


class Cache:
    def __init__(self, folder: str | os.PathLike[str], max_bytes: int = MAX_BYTES) -> None:
        self._path = os.path.join(folder, "scan.sqlite")
        self._max_bytes = max_bytes

    def load(self, keys: Sequence[str]) -> dict[str, bytes]:
        found = {}
        try:
            with contextlib.closing(self._connect()) as database, database:
                for key in keys:
                    for (value,) in database.execute("SELECT value FROM results WHERE key = ?", (key,)):
                        with contextlib.suppress(zlib.error, TypeError):  # zlib's checksum finds a damaged row
                            found[key] = zlib.decompress(value)
                now = time.time_ns()
                database.executemany("UPDATE results SET used = ? WHERE key = ?", ((now, key) for key in found))
        except (sqlite3.Error, OSError) as error:
            self._recover(error)
        return found

    def store(self, values: Mapping[str, bytes]) -> None:
        if not values:
            return
        now = time.time_ns()
        rows = [(key, now, zlib.compress(value, 1)) for key, value in values.items()]
        try:
            with contextlib.closing(self._connect()) as database, database:
                database.executemany("REPLACE INTO results VALUES (?, ?, ?)", rows)
                database.execute(_EVICT, (self._max_bytes,))
        except (sqlite3.Error, OSError) as error:
            self._recover(error)

    def _connect(self) -> sqlite3.Connection:
        os.makedirs(os.path.dirname(self._path), mode=0o700, exist_ok=True)
        database = sqlite3.connect(self._path, timeout=2)
        try:
            database.execute("PRAGMA synchronous = OFF")
            database.execute(_SCHEMA)
        except sqlite3.Error:
            database.close()
            raise
        return database

    def _recover(self, error: Exception) -> None:
        if isinstance(error, sqlite3.Error) and getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
            with contextlib.suppress(OSError):
                os.remove(self._path)
