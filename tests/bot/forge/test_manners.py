"""How the adapters behave when a forge is slow, failing or sends them elsewhere."""

import os
import subprocess
import threading
from email.utils import formatdate

import pytest

from bot.domain.errors import OpbotError
from bot.forge import transport
from bot.forge.budget import MemoryStore
from bot.forge.connect import api_root, connect
from bot.forge.protocol import ForgeError, RateLimited, Refused, Unavailable
from bot.forge.replies import Reply
from tests.support.standins.server import Answer


@pytest.fixture(scope="module", params=["gitcode", "github"])
def site(request, standin):
    """One for each of the two ways of sending: requests and PyGithub."""
    return standin(request.param)


@pytest.fixture(scope="module")
def repo(site):
    return site.create_repo({"a.txt": "a\n"})


@pytest.fixture
def issue(repo):
    return repo.open_issue("eve")


@pytest.fixture
def calls():
    return []


@pytest.fixture
def forge(site, sleepless, calls):
    return site.forge(clock=sleepless.clock, observe=lambda method, status, _: calls.append((method, status)))


def answer_with(site, method, ending, *answers, after=False):
    for answer in answers:
        site.server.intercept(method, ending, lambda answer=answer: answer, after=after)


@pytest.mark.parametrize("status", [403, 429])
def test_a_rate_limited_write_waits_and_goes_through_once(site, forge, issue, sleepless, status):
    """The scenario secondary-rate-limit."""
    answer_with(site, "POST", "/comments", Answer(status, {"message": "Slow down"}, {"Retry-After": "30"}))
    forge.post_comment(issue.subject, "Hello")
    assert sum(sleepless.slept) == pytest.approx(30)
    assert [comment.body for comment in issue.comments()] == ["Hello"]


def test_a_lasting_rate_limit_is_tried_three_times_and_is_no_refusal(site, forge, issue, sleepless, calls):
    answer_with(site, "POST", "/comments", *[Answer(403, {}, {"Retry-After": "30"})] * 3)
    with pytest.raises(RateLimited) as raised:
        forge.post_comment(issue.subject, "Hello")
    assert (raised.value.retry_after, calls) == (30, [("POST", 403)] * 3)
    assert sleepless.slept == pytest.approx([30, 30])


def test_one_workers_rate_limit_quiets_the_others(site, issue, sleepless, calls):
    shared = {"budget_store": MemoryStore(), "clock": sleepless.clock, "calls_per_minute": 50}
    answer_with(site, "GET", "/user", Answer(429, {}, {"Retry-After": "600"}))
    with pytest.raises(Unavailable):
        site.forge(**shared).login()
    with pytest.raises(RateLimited) as raised:
        site.forge(**shared, observe=lambda *call: calls.append(call)).issue(issue.subject)
    assert (raised.value.retry_after, calls) == (pytest.approx(600), [])


def test_a_read_is_tried_again_but_a_write_that_may_have_gone_through_is_not(site, forge, issue, calls):
    answer_with(site, "POST", "/comments", Answer(502), after=True)
    with pytest.raises(Unavailable):
        forge.post_comment(issue.subject, "Once")
    answer_with(site, "GET", "/comments", Answer(500), Answer(503))
    assert [comment.body for comment in forge.comments(issue.subject)] == ["Once"]
    assert calls == [("POST", 502), ("GET", 500), ("GET", 503), ("GET", 200)]


def test_reserved_calls_neither_wait_nor_retry(site, issue, sleepless):
    forge = site.forge(clock=sleepless.clock, calls_per_minute=10)
    for _ in range(8):
        forge.issue(issue.subject)
    with forge.reserve(3):
        assert 60 <= sleepless.slept[0] <= 61
        forge.issue(issue.subject)
        answer_with(site, "GET", "/comments", Answer(429, {}, {"Retry-After": "5"}))
        with pytest.raises(Unavailable):
            forge.comments(issue.subject)
    assert len(sleepless.slept) == 1


def test_a_call_that_gets_no_answer_times_out(site, forge, issue, calls, monkeypatch):
    monkeypatch.setattr(transport, "TIMEOUT", 1)
    released = threading.Event()
    site.server.intercept("POST", "/comments", lambda: released.wait(60) and Answer(500))
    with pytest.raises(Unavailable, match="no answer"):
        forge.post_comment(issue.subject, "Hello")
    released.set()
    assert calls == [("POST", 0)]


@pytest.mark.parametrize("status", [301, 302, 307])
@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_redirect_does_not_take_the_token_elsewhere(site, forge, listener, status, host):
    answer_with(site, "GET", "/user", Answer(status, None, {"Location": listener.url.replace("127.0.0.1", host)}))
    with pytest.raises(ForgeError):
        forge.login()
    assert listener.received == []


def test_a_link_header_does_not_take_the_token_elsewhere(site, forge, issue, listener, calls):
    answer_with(site, "GET", "/comments", Answer(200, [], {"Link": f'<{listener.url}>; rel="next"'}))
    assert forge.comments(issue.subject) == []
    assert (len(calls), listener.received) == (2, [])


def test_git_sends_the_token_to_that_repository_alone(forge, repo, listener):
    env = {"PATH": os.environ["PATH"], "GIT_TERMINAL_PROMPT": "0", **forge.remote(repo.full_name).env}
    subprocess.run(["git", "ls-remote", listener.url], env=env, capture_output=True)
    assert listener.received
    assert not any("authorization" in headers for headers, _ in listener.received)


def test_a_bad_token_is_named_but_not_shown_and_loses_no_work(site, calls):
    with pytest.raises(Unavailable, match="does not accept the token") as raised:
        connect(site.name, site.url, "expired-token", observe=lambda *call: calls.append(call)).login()
    assert "expired-token" not in str(raised.value)
    assert len(calls) == 1


@pytest.mark.parametrize("label", ["..", "../../labels/keep", "keep?x", "other,keep"])
def test_a_label_s_name_cannot_reach_another_endpoint(forge, issue, label):
    issue.add_label("opbot", "other")
    issue.add_label("opbot", "keep")
    try:
        forge.remove_label(issue.subject, label)
    except Refused as refusal:
        assert label in str(refusal)
    assert issue.labels() == {"other", "keep"}


NOW = 1_800_000_000


@pytest.mark.parametrize(
    ("status", "headers", "text", "pause"),
    [
        (429, {}, "", 60),
        (429, {"retry-after": "0"}, "", 1),
        (429, {"retry-after": "soon"}, "", 60),
        (429, {"retry-after": formatdate(NOW + 90, usegmt=True)}, "", 90),
        (429, {"retry-after": "999999"}, "", 3600),
        (403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(NOW + 700)}, "", 700),
        (403, {}, "403 Forbidden (Rate Limit Exceeded)", 60),
        (403, {"x-ratelimit-remaining": "12", "x-ratelimit-reset": str(NOW + 700)}, "Forbidden", None),
        (503, {"retry-after": "5"}, "", None),
    ],
)
def test_how_long_a_rate_limit_lasts(status, headers, text, pause):
    assert Reply(status, {"date": formatdate(NOW, usegmt=True), **headers}, text).pause == pause


@pytest.mark.parametrize(
    ("name", "url", "root"),
    [
        ("github", "https://github.com", "https://api.github.com"),
        ("github", "https://acme.ghe.com", "https://api.acme.ghe.com"),
        ("github", "https://git.example.com", "https://git.example.com/api/v3"),
        ("gitcode", "https://gitcode.com", "https://api.gitcode.com/api/v5"),
        ("gitee", "https://gitee.com", "https://gitee.com/api/v5"),
        ("gitea", "https://example.com/git", "https://example.com/git/api/v1"),
    ],
)
def test_the_api_is_found_from_the_web_root(name, url, root):
    assert api_root(name, url) == root


@pytest.mark.parametrize(
    ("name", "url", "token", "words"),
    [
        ("gitlab", "https://example.com", "t", "choose one of"),
        ("gitea", "example.com", "t", "web root"),
        ("gitea", "https://bot:hunter2@example.com", "t", "no credential"),
        ("gitea", "https://example.com:port", "t", "web root"),
        ("gitea", "https://example.com/api/v1/", "t", "not its API"),
        ("github", "https://api.github.com", "t", "not its API"),
        ("gitea", "https://example.com", "hunter2\nX: y", "line break"),
        ("github", "https://example.com", "-----BEGIN RSA PRIVATE KEY-----\nhunter2", "OPBOT_GITHUB_APP_ID"),
    ],
)
def test_bad_connection_settings_are_explained_without_the_secret(name, url, token, words):
    with pytest.raises(OpbotError, match=words) as raised:
        connect(name, url, token)
    assert "hunter2" not in str(raised.value)
