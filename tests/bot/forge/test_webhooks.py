"""Authentication and bad bodies, without a server."""

import base64
import hmac
import json
import time
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.domain.subject import Subject
from bot.forge.connect import FORGES, connect
from bot.forge.protocol import BadSignature, MalformedEvent

SECRET = "s3cret"
THEN = "2026-03-01T10:00:00+08:00"
PULL = {"number": 4, "updated_at": THEN, "head": {"sha": "a" * 40}, "base": {"ref": "main"}, "labels": []}
LIKE_GITHUB = {
    "action": "opened",
    "repository": {"full_name": "acme/ops"},
    "sender": {"login": "ann"},
    "pull_request": PULL,
}
LIKE_GITLAB = {
    "object_kind": "merge_request",
    "project": {"path_with_namespace": "acme/ops"},
    "user": {"username": "ann"},
    "object_attributes": {
        "id": 9,
        "iid": 4,
        "updated_at": THEN,
        "last_commit": {"id": "a" * 40},
        "target_branch": "main",
    },
}


def gitee_headers(seconds_ago=0):
    timestamp = str(int((time.time() - seconds_ago) * 1000))
    token = base64.b64encode(hmac.digest(SECRET.encode(), f"{timestamp}\n{SECRET}".encode(), "sha256")).decode()
    return {"x-gitee-event": "Merge Request Hook", "x-gitee-timestamp": timestamp, "x-gitee-token": token}


def parse(name, body, headers=None):
    signature = hmac.digest(SECRET.encode(), body, "sha256").hex()
    signed = {
        "gitea": {"x-gitea-event": "pull_request", "x-gitea-signature": signature},
        "github": {"x-github-event": "pull_request", "x-hub-signature-256": f"sha256={signature}"},
        "gitcode": {"x-gitcode-signature-256": f"sha256={signature}"},
        "gitee": gitee_headers(),
    }
    return connect(name, "http://127.0.0.1", "t").parse_webhook(headers or signed[name], body, SECRET)


def sample(name):
    return json.dumps(LIKE_GITLAB if name == "gitcode" else LIKE_GITHUB).encode()


@pytest.mark.parametrize("name", FORGES)
@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"\xff\xfe\xfd", b"[" * 100_000], ids=lambda body: repr(body[:3]))
def test_a_body_that_is_no_payload_is_malformed(name, body):
    with pytest.raises(MalformedEvent):
        parse(name, body)


@pytest.mark.parametrize("name", FORGES)
@pytest.mark.parametrize(
    ("good", "bad"),
    [(b"acme/ops", b"acme/.."), (b"acme/ops", b"-u/ops"), (b"acme/ops", b"a/b?c"), (b": 4", b': "4/merge"')],
)
def test_a_name_that_could_leave_its_path_is_malformed(name, good, bad):
    assert parse(name, sample(name)).subject == Subject("acme/ops", "pull", "4")
    with pytest.raises(MalformedEvent):
        parse(name, sample(name).replace(good, bad))


def replaced(payload, choices, value):
    key = sorted(payload)[choices[0] % len(payload)]
    deeper = len(choices) > 1 and isinstance(payload[key], dict)
    return payload | {key: replaced(payload[key], choices[1:], value) if deeper else value}


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.sampled_from(FORGES),
    st.lists(st.integers(0, 9), min_size=1, max_size=3),
    st.sampled_from([None, 7, True, "", "x", [], [1], {}, {"a": 1}, "0001-01-01T00:00:00+08:00", "\ud800"]),
)
def test_a_field_of_the_wrong_type_gives_a_sound_event_or_a_clear_refusal(name, choices, value):
    try:
        event = parse(name, json.dumps(replaced(json.loads(sample(name)), choices, value)).encode())
    except MalformedEvent:
        return
    for text in (event.repo, event.actor, event.branch or "", event.head or ""):
        assert text.encode().decode() == text


def test_gitcode_s_password_mode_gives_only_a_hint():
    event = parse("gitcode", sample("gitcode"), {"x-gitcode-token": SECRET})
    assert (event.subject.number, event.signed, event.head, event.at) == ("4", False, None, None)
    for headers in ({"x-gitcode-token": "guess"}, {"x-gitcode-token": "é"}, {"x-gitcode-signature-256": SECRET}):
        with pytest.raises(BadSignature):
            parse("gitcode", sample("gitcode"), headers)


def test_gitee_takes_a_fresh_key_in_either_encoding_or_the_password():
    fresh = gitee_headers(seconds_ago=3000)
    for token in (fresh["x-gitee-token"], quote(fresh["x-gitee-token"], safe=""), SECRET):
        assert parse("gitee", sample("gitee"), fresh | {"x-gitee-token": token}).kind == "pull"


@pytest.mark.parametrize("seconds_ago", [3700, -3700])
def test_gitee_refuses_an_old_or_future_timestamp(seconds_ago):
    old = gitee_headers(seconds_ago)
    for headers in (old, old | {"x-gitee-timestamp": gitee_headers()["x-gitee-timestamp"]}):
        with pytest.raises(BadSignature):
            parse("gitee", sample("gitee"), headers)


def test_a_ping_is_taken_and_names_nothing():
    body = b'{"zen": "Hello"}'
    signature = "sha256=" + hmac.digest(SECRET.encode(), body, "sha256").hex()
    event = parse("github", body, {"x-github-event": "ping", "x-hub-signature-256": signature})
    assert (event.kind, event.subject) == ("other", None)
