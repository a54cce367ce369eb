"""Sends calls through PyGithub, with a token or as a GitHub App."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

import jwt
from github import Auth, Github

from bot.domain.errors import OpbotError
from bot.forge import transport
from bot.forge.base import repo_path
from bot.forge.budget import Budget
from bot.forge.protocol import Refused
from bot.forge.replies import Reply
from bot.forge.shapes import when
from bot.forge.transport import Call, Observer, Transport

_REPO_IN_PATH = re.compile(r"/repos/([^/]+/[^/]+)")
_RENEW_BEFORE = 600  # seconds; a token handed to git must outlast a slow clone


class PyGithubSender:
    def __init__(self, root: str, token_for: Callable[[Call], str]) -> None:
        self._root = root
        self._token_for = token_for
        self._thread = threading.local()  # a PyGithub client is not thread-safe

    def __call__(self, call: Call) -> Reply:
        if not hasattr(self._thread, "requester"):
            # Its own retry would send a write twice, and its pauses would come on top of the budget's.
            self._thread.requester = Github(
                base_url=self._root,
                timeout=transport.TIMEOUT,
                user_agent="opbot",
                retry=None,
                seconds_between_requests=None,
                seconds_between_writes=None,
            ).requester
        requester = self._thread.requester
        headers = {"Accept": "application/vnd.github+json"}
        if token := self._token_for(call):
            headers["Authorization"] = f"Bearer {token}"
        url = requester.graphql_url if call.path == "/graphql" else call.path
        try:
            return Reply(*requester.requestJson(call.method, url, dict(call.query), headers, call.body))
        except (RuntimeError, AssertionError, ValueError) as error:  # how it declines a redirect to another host
            raise Refused(f"{call}: {error}") from None


class App:
    """Trades an App's private key for a token of each installation, and renews it in time."""

    def __init__(self, root: str, app_id: str, private_key: str, budget: Budget, observe: Observer | None) -> None:
        auth = Auth.AppAuth(app_id, private_key)
        try:
            auth.create_jwt()
        except (jwt.PyJWTError, ValueError, TypeError):
            raise OpbotError("with a GitHub App's id, the token must be the App's private key in PEM form") from None
        self.api = Transport(root, PyGithubSender(root, lambda _: auth.token), budget, observe)
        self._send = PyGithubSender(root, lambda call: self._token(self._installation_for(call)))
        self._now = budget.clock.now
        self._installations: dict[str, int] = {}  # by account, in lower case
        self._tokens: dict[int, tuple[str, float]] = {}

    def send(self, call: Call) -> Reply:
        reply = self._send(call)
        if reply.status == 401:  # revoked, or installed anew: the call did not run
            self._installations, self._tokens = {}, {}
            reply = self._send(call)
        return reply

    def token(self, repo: str) -> str:
        return self._token(self._installation_for(Call("GET", repo_path(repo))))

    def accounts(self) -> list[str]:
        pages = self.api.dated_pages("/app/installations", {"per_page": 100}, 100)
        listed: list[Any] = [item for page, _ in pages for item in page if not item.get("suspended_at")]
        found = {item["account"]["login"].lower(): item["id"] for item in listed if "login" in (item["account"] or ())}
        self._installations |= found
        return list(found)

    def _installation_for(self, call: Call) -> int:
        in_path = _REPO_IN_PATH.match(call.path)
        repo = call.repo or (unquote(in_path[1]) if in_path else "")
        account = repo.partition("/")[0].lower()
        installation = self._installations.get(account)
        if installation is None:
            installation = self._installations[account] = self.api.get(f"{repo_path(repo)}/installation")["id"]
        return installation

    def _token(self, installation: int) -> str:
        token, expiry = self._tokens.get(installation, ("", 0.0))
        if expiry - self._now() < _RENEW_BEFORE:
            try:
                # As safe to repeat as a read, and no content for the limit on writes.
                made = self.api.call(Call("POST", f"/app/installations/{installation}/access_tokens"), read=True).data
            except Refused:
                self._installations = {}
                raise
            token = made["token"]
            self._tokens[installation] = token, when(made["expires_at"]).timestamp()
        return token
