"""The rows for the service, against a real Gitea on loopback. They use a small repository of their own."""

from __future__ import annotations

import hmac
import http.client
import json
import socket
import statistics
import subprocess
import sys
import time
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from scripts.bench.measure import PROJECT, BenchError, Row
from scripts.bot_process import WEBHOOK_SECRET, BotProcess
from scripts.drill.stories import AUTHOR, MEMBERS, REVIEWER, SETTINGS
from scripts.fault_proxy import Exchange, FaultProxy
from scripts.gitea_server import GiteaServer, free_port
from tests.support.gitea import GiteaRepo, GiteaSite
from tests.support.site import Pull, next_second, wait_for

_WEBHOOKS, _CONNECTIONS, _TURNS = 1000, 16, 4
_VOTES = 7


def rows(clone: Path, scratch: Path) -> Iterator[Row]:
    with ExitStack() as stack:
        site = GiteaSite(stack.enter_context(GiteaServer(scratch / "service-gitea")))
        repo = site.create_repo({".opbot.yaml": SETTINGS}, MEMBERS)
        assert isinstance(repo, GiteaRepo)
        api = stack.enter_context(FaultProxy(site.url))
        with BotProcess(scratch / "service-bot", site.name, api.url, site.bot_token, flags=["--catch-up", "0"]) as bot:
            hooks = stack.enter_context(FaultProxy(bot.url))
            repo.add_webhook(f"{hooks.url}/webhook", bot.secret)
            repo.push("topic", {"math/add/op_host/add_tiling.cpp": "int Key() { return 1; }\n"})
            pull = repo.open_pull(AUTHOR, "topic")
            wait_for(lambda: bot.metric("opbot_job_seconds_count", kind="review"), "the review")
            bot.wait_idle()
            next_second()
            later = [_vote_row(bot, pull, api, hooks), _quiet_row(bot, pull, api, hooks, site.bot_login)]
        yield _webhook_row(site, repo.api("GET", f"/pulls/{pull.subject.number}"), scratch)
        yield from later


def _webhook_row(site: GiteaSite, pull: dict[str, Any], scratch: Path) -> Row:
    port = free_port()
    flags = ["--workers", "0", "--catch-up", "0"]
    with ExitStack() as stack:
        command = [sys.executable, "-m", "scripts.bench.enqueue_only", str(scratch / "service-peer"), str(port)]
        peer = stack.enter_context(subprocess.Popen(command, cwd=PROJECT))
        stack.callback(peer.kill)
        bot = stack.enter_context(
            BotProcess(scratch / "service-intake", site.name, site.url, site.bot_token, flags=flags)
        )
        wait_for(lambda: _is_listening(port), "the peer to start")
        ours: list[float] = []
        theirs: list[float] = []
        for turn in range(_TURNS):  # by turns, so that a busy spell on the machine falls on both
            bodies = [_opened(pull, number) for number in range(turn + 1, _WEBHOOKS + 1, _TURNS)]
            ours += _post_all(urlsplit(bot.url).netloc, bodies)
            theirs += _post_all(f"127.0.0.1:{port}", bodies)
        bot.kill()
        bot.start()
        lost = _WEBHOOKS - round(bot.metric("opbot_queue_depth", lane="events"))
    p99, peer_p99 = (statistics.quantiles(times, n=100)[98] * 1000 for times in (ours, theirs))
    return Row(
        f"webhook answered, {_WEBHOOKS:,} over {_CONNECTIONS} connections",
        "p99 within 2× a route that only enqueues; none lost",
        f"{p99 / peer_p99:.2f}× ({p99:.0f} ms against {peer_p99:.0f} ms); {lost} lost after kill -9",
        p99 <= 2 * peer_p99 and not lost,
    )


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _opened(pull: dict[str, Any], number: int) -> bytes:
    payload = {"action": "opened", "pull_request": pull | {"number": number}, "repository": pull["base"]["repo"]}
    return json.dumps(payload | {"sender": pull["user"]}).encode()


def _post_all(address: str, bodies: Sequence[bytes]) -> list[float]:
    def post(share: Sequence[bytes]) -> list[float]:
        times = []
        with closing(http.client.HTTPConnection(address, timeout=60)) as connection:
            for body in share:
                headers = {"X-Gitea-Event": "pull_request", "X-Gitea-Delivery": uuid.uuid4().hex}
                headers["X-Gitea-Signature"] = hmac.new(WEBHOOK_SECRET.encode(), body, "sha256").hexdigest()
                start = time.perf_counter()
                connection.request("POST", "/webhook", body, headers)
                reply = connection.getresponse()
                reply.read()
                times.append(time.perf_counter() - start)
                if reply.status != 202:
                    raise BenchError(f"a webhook was answered {reply.status}")
        return times

    with ThreadPoolExecutor(_CONNECTIONS) as pool:
        shares = pool.map(post, [bodies[first::_CONNECTIONS] for first in range(_CONNECTIONS)])
        return [seconds for share in shares for seconds in share]


def _comment(bot: BotProcess, pull: Pull, proxies: Sequence[FaultProxy], login: str, text: str) -> None:
    """Afterwards each proxy holds the exchanges that followed from the comment."""
    for proxy in proxies:
        proxy.exchanges.clear()
    pull.comment(login, text)
    wait_for(lambda: proxies[-1].exchanges, "the webhook")
    time.sleep(0.5)  # asking whether it is idle would slow it down
    bot.wait_idle(quiet=0.15)


def _vote_row(bot: BotProcess, pull: Pull, api: FaultProxy, hooks: FaultProxy) -> Row:
    ours, bare, counts = [], [], []
    reviews = bot.metric("opbot_job_seconds_count", kind="review")
    for _ in range(_VOTES):
        _comment(bot, pull, [api, hooks], REVIEWER, "/lgtm")
        calls = list(api.exchanges)
        edit = next((call for call in calls if call.request.method == "PATCH"), None)
        if edit is None:
            raise BenchError("a /lgtm did not change the summary")
        ours.append(edit.ended - min(hook.began for hook in hooks.exchanges))
        counts.append(len(calls))
        _comment(bot, pull, [api, hooks], REVIEWER, "/lgtm cancel")
        bare.append(_replay(api, [call for call in calls if call.ended <= edit.ended]))
        _comment(bot, pull, [api, hooks], REVIEWER, "/lgtm cancel")  # puts right what the replay wrote
    reviews = bot.metric("opbot_job_seconds_count", kind="review") - reviews
    median, bare_median = statistics.median(ours) * 1000, statistics.median(bare) * 1000
    return Row(
        "a `/lgtm` that changes no label, from its webhook to the updated summary",
        "at most 8 forge calls, no review; median within 3× those calls made bare",
        f"{max(counts)} calls, {reviews:.0f} reviews; "
        f"{median / bare_median:.1f}× ({median:.0f} ms against {bare_median:.0f} ms)",
        max(counts) <= 8 and not reviews and median <= 3 * bare_median,
    )


def _replay(api: FaultProxy, calls: Sequence[Exchange]) -> float:
    """Through the same proxy as the bot's calls, so that both pay for it."""
    start = time.perf_counter()
    for call in calls:
        with closing(http.client.HTTPConnection(urlsplit(api.url).netloc, timeout=60)) as connection:
            connection.request(call.request.method, call.request.path, call.request.body or None, call.request.headers)
            connection.getresponse().read()
    return time.perf_counter() - start


def _quiet_row(bot: BotProcess, pull: Pull, api: FaultProxy, hooks: FaultProxy, own_login: str) -> Row:
    calls, writes = [], 0
    for login, text in ((REVIEWER, "Why is the key always 1?"), (own_login, "/lgtm")):
        _comment(bot, pull, [api, hooks], login, text)
        calls.append(len(api.exchanges))
        writes += sum(call.request.method != "GET" for call in api.exchanges)
    return Row(
        "a comment with no command; an event of the bot's own making",
        "no write, at most 1 forge call",
        f"{writes} writes; {calls[0]} and {calls[1]} calls",
        not writes and max(calls) <= 1,
    )
