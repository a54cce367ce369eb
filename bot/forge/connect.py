"""From a forge's name and address to its adapter."""

from __future__ import annotations

from urllib.parse import urlsplit

from bot.domain.errors import OpbotError
from bot.forge.budget import Budget, BudgetStore, Clock, MemoryStore
from bot.forge.gitea.adapter import Gitea
from bot.forge.protocol import Forge
from bot.forge.transport import HttpSender, Observer, Transport

FORGES = ("gitea",)


def connect(
    name: str,
    url: str,
    token: str,
    *,
    budget_store: BudgetStore | None = None,
    observe: Observer | None = None,
    clock: Clock | None = None,
) -> Forge:
    """Makes no call. `url` is the forge's web root; with no token, only what is public can be read."""
    if name not in FORGES:
        raise OpbotError(f"unknown forge {name!r}: choose one of {', '.join(FORGES)}")
    url = _web_root(url)
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise OpbotError("the token holds a space, a line break or a character outside ASCII")
    budget = Budget(url, (), budget_store or MemoryStore(), clock or Clock())
    root = f"{url}/api/v1"
    return Gitea(url, token, Transport(root, HttpSender(root, token and f"token {token}"), budget, observe))


def _web_root(url: str) -> str:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or parts.username or parts.password or parts.query or parts.fragment:
        raise OpbotError("the forge's address must be its web root, such as https://gitcode.com, with no credential")
    return url.rstrip("/")
