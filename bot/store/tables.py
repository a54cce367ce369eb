"""The tables. A change here needs a migration under `migrations/versions`; a test compares the two."""

from __future__ import annotations

import json
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa


class Moment(sa.TypeDecorator[datetime]):
    """Seconds since 1970, because SQLite keeps no time zone."""

    impl = sa.Double
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> float | None:
        return None if value is None else value.timestamp()

    def process_result_value(self, value: float | None, dialect: sa.Dialect) -> datetime | None:
        return None if value is None else datetime.fromtimestamp(value, UTC)


class Json(sa.TypeDecorator[Any]):
    """ASCII JSON as text: it carries the NULs and undecodable names that Postgres' own types refuse."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> str:
        return json.dumps(value, separators=(",", ":"))

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> Any:
        return None if value is None else json.loads(value)


class Words(sa.TypeDecorator[str]):
    """Text from outside. What a database cannot hold is written as an escape."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return None if value is None else value.encode(errors="backslashreplace").decode().replace("\0", "\\x00")


def _key(name: str, kind: Any = Words) -> sa.Column[Any]:
    return sa.Column(name, kind, primary_key=True)


def _value(name: str, kind: Any = Words, *, index: bool = False) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, index=index)


metadata = sa.MetaData()

repos = sa.Table("repos", metadata, _key("repo"), _value("served_since", Moment))

sightings = sa.Table(
    "sightings",
    metadata,
    _key("subject"),
    _key("at", Moment),
    _key("head"),
    _key("target_branch"),
    _key("target_tip"),  # empty where it is not known
    sa.Index("ix_sightings_head", "head"),
)

memos = sa.Table(
    "memos", metadata, _key("subject"), _key("kind"), _key("key"), _value("value", Json), _value("at", Moment)
)

pulls = sa.Table(
    "pulls",
    metadata,
    _key("subject"),
    _value("repo", index=True),
    _value("state", index=True),
    _value("head", index=True),
    _value("reconciled_at", Moment),
    _value("details", Json),
)

review_requests = sa.Table("review_requests", metadata, _key("subject"), _key("login"))

ci_jobs = sa.Table(
    "ci_jobs",
    metadata,
    _key("repo"),
    _key("commit"),
    _key("pipeline"),
    _key("name"),
    _value("at", Moment),
    _value("details", Json),
)

audit_log = sa.Table(
    "audit_log",
    metadata,
    _key("subject"),
    _key("key"),
    _value("at", Moment, index=True),
    _value("action"),
    _value("actor"),
    _value("reason"),
)

alarms = sa.Table("alarms", metadata, _key("repo"), _key("branch"), _value("at", Moment), _value("reason"))

reviews = sa.Table(
    "reviews",
    metadata,
    _key("key"),
    _value("head"),
    _value("at", Moment, index=True),
    _value("result", Json),
    _value("failure"),
)

failures = sa.Table(
    "failures",
    metadata,
    _key("job"),
    _value("attempts", sa.Integer),
    _value("first_at", Moment),
    _value("last_at", Moment),
    _value("error"),
    _value("set_aside", sa.Boolean),
    _value("task", Json),
)

notes = sa.Table("notes", metadata, _key("kind"), _key("key"), _value("value", Json), _value("at", Moment))
