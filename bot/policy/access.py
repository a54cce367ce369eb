"""Who may use which command on a pull request."""

from __future__ import annotations

from collections.abc import Iterator

from bot.domain.commands import Feature
from bot.domain.modules import find_login
from bot.policy.ci_labels import pipeline_accounts
from bot.policy.snapshot import PullSnapshot
from bot.policy.statements import Statement


def is_offered(snapshot: PullSnapshot, statement: Statement) -> bool:
    """A command whose feature is off may be meant for another robot, so it gets no answer."""
    settings, spec = snapshot.settings, statement.command.spec
    features: dict[Feature, bool] = {
        "always": snapshot.governs or spec.name == "help",
        "review": settings.checks.enabled,
        "approvals": settings.approvals_on,
        "cla": settings.cla_on,
        "ci": settings.ci_on or pipeline_accounts(settings) is not None,
        "merge": snapshot.governs,
    }
    return features[spec.feature]


def may_use(snapshot: PullSnapshot, statement: Statement) -> bool:
    login, ownership = statement.author, snapshot.ownership
    permission = snapshot.permissions.get(statement.comment, "none")
    writes = permission in ("write", "admin") or bool(ownership and find_login(login, ownership.everyone))
    match statement.command.spec.who:
        case "anyone":
            return True
        case "reviewer" | "approver" | "owner":
            return snapshot.owns(login)
        case "author-or-owner":
            return snapshot.is_author(login) or snapshot.owns(login)
        case "keeper":
            return bool(ownership and find_login(login, ownership.keepers))
        case "involved":
            return snapshot.is_author(login) or writes
        case "writer":
            return writes
        case "admin":
            return is_admin(snapshot, statement)


def is_admin(snapshot: PullSnapshot, statement: Statement) -> bool:
    maintainers = snapshot.ownership.maintainers if snapshot.ownership else ()
    return snapshot.permissions.get(statement.comment) == "admin" or bool(find_login(statement.author, maintainers))


def needs_permission(snapshot: PullSnapshot, statement: Statement) -> bool:
    """Whether only the forge can say if the command is allowed."""
    return (
        statement.command.spec.who in ("involved", "writer", "admin")
        and not statement.command.fault
        and is_offered(snapshot, statement)
        and not may_use(snapshot, statement)
    )


def granted(snapshot: PullSnapshot, *names: str, even_edited: bool = False) -> Iterator[Statement]:
    """Someone else may have edited a comment, so as a rule an edited one grants nothing."""
    for statement in snapshot.said:
        if statement.says(*names) and (even_edited or not statement.edited) and may_use(snapshot, statement):
            yield statement
