"""Deletes what has grown old.

The audit log is kept for good. So are memos: they say which commands were carried out, and anything closed can get
another comment or be reopened.
"""

from __future__ import annotations

from datetime import datetime

import sqlalchemy as sa

from bot.store.database import Database
from bot.store.tables import ci_jobs, failures, pulls, reviews, sightings


def prune(database: Database, before: datetime) -> int:
    """Gives the number of rows deleted. Nothing that an open pull request's votes or CI state rest on is among them."""
    ended = sa.and_(pulls.c.state != "open", pulls.c.reconciled_at < before)
    open_heads = sa.select(pulls.c.head).filter_by(state="open")
    return database.write(
        sightings.delete().where(sightings.c.subject.in_(sa.select(pulls.c.subject).where(ended))),
        pulls.delete().where(ended),
        ci_jobs.delete().where(ci_jobs.c.at < before, ci_jobs.c.commit.not_in(open_heads)),
        reviews.delete().where(reviews.c.at < before, reviews.c.head.not_in(open_heads)),
        failures.delete().where(failures.c.first_at < before),
    )
