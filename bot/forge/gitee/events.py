"""Gitee's webhooks. No signature covers the body, so a payload only says where to look."""

from __future__ import annotations

import base64
import hmac
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import unquote

from bot.domain.forge_data import Event
from bot.domain.subject import Subject
from bot.forge.protocol import BadSignature
from bot.forge.shapes import Json, login_of
from bot.forge.webhooks import as_hint, body_digest, matches, push_event, read_event

_LARGEST_AGE = 3600  # seconds; what Gitee's documentation allows


def parse_webhook(headers: Mapping[str, str], body: bytes, secret: str, now: float) -> Event:
    _authenticate(headers.get("x-gitee-token", ""), headers.get("x-gitee-timestamp", ""), secret, now)
    name = headers.get("x-gitee-event", "")
    return as_hint(read_event(body, lambda payload: _read(name, body_digest(body), payload)))


def _authenticate(token: str, timestamp: str, secret: str, now: float) -> None:
    digest = hmac.digest(secret.encode(), f"{timestamp}\n{secret}".encode(errors="replace"), "sha256")
    by_key = matches(unquote(token), base64.b64encode(digest).decode())
    if not secret or not (by_key or matches(token, secret)):
        raise BadSignature("the token is missing or does not match the webhook secret")
    if by_key or timestamp:
        readable = timestamp.isdecimal() and len(timestamp) < 20
        if not readable or abs(int(timestamp) / 1000 - now) > _LARGEST_AGE:
            raise BadSignature("the timestamp is more than an hour away from this machine's clock")


def _read(name: str, delivery: str, payload: Json) -> Event:
    repo = (payload.get("repository") or {}).get("full_name", "")
    event = Event(delivery, repo, "other", login_of(payload.get("sender")))
    if name == "Push Hook":
        return push_event(delivery, repo, event.actor, payload)
    noted = payload.get("noteable_type") if name == "Note Hook" else None
    if name == "Merge Request Hook" or noted == "PullRequest":
        subject = Subject(repo, "pull", str(payload["pull_request"]["number"]))
    elif repo and (name == "Issue Hook" or noted == "Issue"):  # an enterprise's issue may have no repository
        subject = Subject(repo, "issue", str(payload["issue"]["number"]))
    else:
        return event
    if payload.get("action_desc") == "update_label":
        return replace(event, kind="label", subject=subject)
    return replace(event, kind="comment" if noted else subject.kind, subject=subject)
