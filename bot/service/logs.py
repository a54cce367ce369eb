"""One JSON object a line on standard error, with the job and the delivery that it belongs to."""

from __future__ import annotations

import json
import logging
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime

_fields: ContextVar[Mapping[str, str] | None] = ContextVar("log_fields", default=None)
_secrets: set[str] = set()


@contextmanager
def log_fields(**fields: str) -> Iterator[None]:
    token = _fields.set({name: value for name, value in fields.items() if value})
    try:
        yield
    finally:
        _fields.reset(token)


def current_delivery() -> str:
    return (_fields.get() or {}).get("delivery", "")


def redact(text: str) -> str:
    """A second line of defence: no code of ours puts a secret in a message, but a library or a forge might."""
    for secret in sorted(_secrets, key=len, reverse=True):
        text = text.replace(secret, "***")
    return text


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": redact(record.getMessage()),
            **{name: redact(value) for name, value in (_fields.get() or {}).items()},
        }
        if record.exc_info:
            entry["traceback"] = redact(self.formatException(record.exc_info))
        return json.dumps(entry)


def start_logging(secrets: Iterable[str]) -> None:
    # Masking a secret as short as a word would garble the log and give the secret away.
    _secrets.update(secret for secret in secrets if len(secret) >= 8)
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(logging.INFO)
    logging.captureWarnings(True)
