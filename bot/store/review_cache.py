"""Finished reviews, by a key that covers all that their result depends on."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from datetime import datetime

from bot.store.database import Database
from bot.store.tables import reviews


@dataclass(frozen=True, slots=True)
class StoredReview:
    head: str
    at: datetime
    result: str = ""  # as `checks.serial` writes it
    failure: str = ""


class ReviewCache:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, key: str) -> StoredReview | None:
        rows = self._database.rows(reviews.select().filter_by(key=key))
        return StoredReview(rows[0].head, rows[0].at, rows[0].result, rows[0].failure) if rows else None

    def put(self, key: str, review: StoredReview) -> None:
        self._database.write(self._database.keep_last(reviews, key=key, **asdict(review)))
