"""Owners from the `modules` and `maintainers` keys."""

from __future__ import annotations

from bot.domain.errors import ConfigError
from bot.domain.settings import ModuleSettings, Settings
from bot.policy.owners.ownership import Claim, Ownership, distinct, fallback_name
from bot.policy.owners.patterns import from_root, precedence


def from_settings(settings: Settings, repo: str) -> Ownership:
    fallback = maintainers_claim(settings, repo)
    if fallback.module in settings.modules:
        raise ConfigError(f"modules.{fallback.module}: this name is kept for the files that no module claims")
    claims = [
        _claim(settings, name, module, path) for name, module in settings.modules.items() for path in module.paths
    ]
    claims.sort(key=lambda claim: precedence(claim.pattern))
    return Ownership(tuple(claims), fallback, maintainers=fallback.approvers)


def maintainers_claim(settings: Settings, repo: str) -> Claim:
    people = distinct(settings.maintainers)
    counts = settings.approvals
    return Claim("**", fallback_name(repo), people, people, counts.lgtm, counts.approve, source="maintainers")


def _claim(settings: Settings, name: str, module: ModuleSettings, path: str) -> Claim:
    return Claim(
        pattern=from_root(path),
        module=name,
        approvers=distinct(module.approvers, settings.maintainers),
        reviewers=distinct(module.reviewers, module.approvers, settings.maintainers),
        lgtm=settings.approvals.lgtm if module.lgtm is None else module.lgtm,
        approve=settings.approvals.approve if module.approve is None else module.approve,
        written=path,
        source=f"modules.{name}",
    )
