"""The first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def _create(table: str, keys: dict[str, Any], values: dict[str, Any], indexed: tuple[str, ...] = ()) -> None:
    op.create_table(
        table,
        *(sa.Column(name, kind, primary_key=True) for name, kind in keys.items()),
        *(sa.Column(name, kind, nullable=False, index=name in indexed) for name, kind in values.items()),
    )


def _text(*names: str) -> dict[str, Any]:
    return dict.fromkeys(names, sa.Text)


def _time(*names: str) -> dict[str, Any]:
    return dict.fromkeys(names, sa.Double)


def upgrade() -> None:
    _create("repos", _text("repo"), _time("served_since"))
    _create("sightings", _text("subject") | _time("at") | _text("head", "target_branch", "target_tip"), {})
    op.create_index("ix_sightings_head", "sightings", ["head"])
    _create("memos", _text("subject", "kind", "key"), _text("value") | _time("at"))
    _create(
        "pulls",
        _text("subject"),
        _text("repo", "state", "head", "details") | _time("reconciled_at"),
        indexed=("repo", "state", "head"),
    )
    _create("review_requests", _text("subject", "login"), {})
    _create("ci_jobs", _text("repo", "commit", "pipeline", "name"), _time("at") | _text("details"))
    _create("audit_log", _text("subject", "key"), _time("at") | _text("action", "actor", "reason"), indexed=("at",))
    _create("alarms", _text("repo", "branch"), _time("at") | _text("reason"))
    _create("reviews", _text("key"), _time("at") | _text("head", "result", "failure"), indexed=("at",))
    _create(
        "failures",
        _text("job"),
        {"attempts": sa.Integer, "set_aside": sa.Boolean} | _time("first_at", "last_at") | _text("error", "task"),
    )
    _create("notes", _text("kind", "key"), _text("value") | _time("at"))
