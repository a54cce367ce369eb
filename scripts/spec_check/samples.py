"""Runs recorded payloads and replies through an adapter."""

from __future__ import annotations

import hmac
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from unittest import mock

from bot.domain.forge_data import Event
from bot.domain.subject import Subject
from bot.forge.connect import connect
from bot.forge.protocol import Forge
from bot.forge.replies import Reply
from bot.forge.transport import Call, Transport

_SECRET = "secret"
_PULL, _ISSUE = Subject("o/r", "pull", "1"), Subject("o/r", "issue", "1")
_GITEE_HOOKS = {
    "merge_request_hooks": "Merge Request Hook",
    "note_hooks": "Note Hook",
    "issue_hooks": "Issue Hook",
    "push_hooks": "Push Hook",
}

# By path: the method that reads it, and what the sample collections call a reply from it.
READS: dict[str, tuple[Callable[[Forge], object], tuple[str, ...]]] = {
    "/user": (lambda forge: forge.login(), ("user",)),
    "/user/repos": (lambda forge: forge.repositories(), ("repos",)),
    "/repos/o/r": (lambda forge: forge.default_branch("o/r"), ("repo",)),
    "/repos/o/r/hooks": (lambda forge: forge.webhooks("o/r"), ("hooks",)),
    "/repos/o/r/labels": (lambda forge: forge.repo_labels("o/r"), ("issues_list_labels",)),
    "/repos/o/r/collaborators/u/permission": (lambda forge: forge.permission("o/r", "u"), ()),
    "/repos/o/r/issues": (lambda forge: forge.open_issues("o/r"), ("issues",)),
    "/repos/o/r/issues/1": (lambda forge: forge.open_issues("o/r"), ("issue", "issues_update")),
    "/repos/o/r/issues/1/comments": (lambda forge: forge.comments(_ISSUE), ("issue_comments",)),
    "/repos/o/r/issues/1/events": (lambda forge: forge.history(_ISSUE), ()),
    "/repos/o/issues/1/operate_logs": (lambda forge: forge.history(_ISSUE), ()),
    "/repos/o/r/pulls": (lambda forge: forge.open_pulls("o/r"), ("pulls",)),
    "/repos/o/r/pulls/1": (lambda forge: forge.pull(_PULL), ("pr", "pull_requests")),
    "/repos/o/r/pulls/1/comments": (
        lambda forge: (forge.comments(_PULL), forge.inline_comments(_PULL)),
        ("pr_comments", "pull_requests_comments"),
    ),
    "/repos/o/r/pulls/1/reviews": (lambda forge: forge.reviews(_PULL), ()),
    "/repos/o/r/pulls/1/operate_logs": (lambda forge: forge.history(_PULL), ("pull_requests_operate_log",)),
    "/repos/o/r/pulls/1/issues": (lambda forge: forge.linked_issues(_PULL), ("pull_requests_linking_issues",)),
    "/repos/o/r/commits/c/status": (lambda forge: forge.jobs("o/r", "c"), ()),
    "/repos/o/r/commits/c/check-runs": (lambda forge: forge.jobs("o/r", "c"), ()),
}


def read_reply(name: str, path: str, sample: Any) -> object:
    """Every call that the method makes is answered with the sample, in the form that the call expects."""
    one = sample[0] if isinstance(sample, list) and sample else sample

    def answer(_: Transport, call: Call, **__: object) -> Reply:
        data: Any = sample if isinstance(sample, list) else [sample]
        if call.path == "/graphql":
            nothing = {"nodes": [], "pageInfo": {"hasNextPage": False}}
            data = {"data": {"repository": {"pullRequest": {"list": nothing}}}}
        elif "/commits/" in call.path:
            data = {"statuses": [], "check_runs": []} | one
        elif re.search(r"(/user|/r|/1|/permission)$", call.path):
            data = one
        return Reply(200, {"total_page": "1"}, json.dumps(data))

    with mock.patch.object(Transport, "call", answer):
        return READS[path][0](connect(name, "http://127.0.0.1", "token"))


def webhook_name(forge: str, file: Path, payload: Any) -> str | None:
    """The event that the file is a payload of, if it is one."""
    if not isinstance(payload, dict):
        return None
    if forge == "github":
        return file.parent.name
    if forge == "gitee":
        return _GITEE_HOOKS.get(payload["hook_name"], "Tag Push Hook") if "hook_name" in payload else None
    return payload.get("object_kind")


def read_webhook(forge: str, event: str, payload: Any) -> Event:
    # One collection masks its commit ids with shorter numbers.
    body = re.sub(
        r'("(?:id|after)": ")([0-9a-f]{4,39})"', lambda m: f'{m[1]}{m[2]:0<40}"', json.dumps(payload)
    ).encode()
    signature = "sha256=" + hmac.digest(_SECRET.encode(), body, "sha256").hex()
    headers = {f"x-{forge}-event": event, "x-hub-signature-256": signature, "x-gitcode-signature-256": signature}
    return connect(forge, "http://127.0.0.1", "token").parse_webhook(
        headers | {"x-gitee-token": _SECRET}, body, _SECRET
    )


def field_paths(value: Any, place: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield f"{place}.{name}"
            yield from field_paths(item, f"{place}.{name}")
    elif isinstance(value, list):
        for item in value:
            yield from field_paths(item, place)
