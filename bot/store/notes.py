"""Small values that the service's processes share, such as the rate budget and the progress of catch-up."""

from __future__ import annotations

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from bot.store.database import Database
from bot.store.tables import notes


class Notes:
    """The notes of one kind. A value is anything that JSON can hold."""

    def __init__(self, database: Database, kind: str) -> None:
        self._database = database
        self._kind = kind

    def get(self, key: str) -> Any:
        return self._database.value(self._select(key))

    def all(self) -> dict[str, Any]:
        return {row.key: row.value for row in self._database.rows(notes.select().filter_by(kind=self._kind))}

    def put(self, key: str, value: Any) -> None:
        self._database.write(self._database.keep_last(notes, **self._row(key, value)))

    def remove(self, key: str) -> None:
        self._database.write(notes.delete().filter_by(kind=self._kind, key=key))

    def update(self, key: str, change: Callable[[Any], Any]) -> None:
        """Replace the value, or None, by what `change` makes of it, with no other writer in between."""
        with self._database.engine.begin() as connection:
            # The insert takes SQLite's write lock, and gives Postgres a row to lock.
            connection.execute(self._database.keep_first(notes, **self._row(key, None)))
            value = change(connection.scalar(self._select(key).with_for_update()))
            connection.execute(self._database.keep_last(notes, **self._row(key, value)))

    def _select(self, key: str) -> sa.Select[Any]:
        return sa.select(notes.c.value).filter_by(kind=self._kind, key=key)

    def _row(self, key: str, value: Any) -> dict[str, Any]:
        return {"kind": self._kind, "key": key, "value": value, "at": datetime.now(UTC)}
