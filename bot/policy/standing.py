"""What the commands given so far have left in force: holds, dismissals and the merge method."""

from __future__ import annotations

from bot.domain.forge_data import MergeMethod
from bot.domain.modules import find_login, same_login
from bot.domain.verdict import Dismissal
from bot.policy.access import granted
from bot.policy.ballots import last_decisions
from bot.policy.sightings import window
from bot.policy.snapshot import PullSnapshot
from bot.policy.statements import Statement


def holders(snapshot: PullSnapshot) -> tuple[str, ...]:
    holding: dict[str, str] = {}
    # Not the owners of the touched modules: a push must not change what an old /unhold meant.
    everyone = snapshot.ownership.everyone if snapshot.ownership else ()
    for statement in granted(snapshot, "hold", "unhold", even_edited=True):
        if statement.says("hold") and not statement.command.cancels:
            holding[statement.author.casefold()] = statement.author
        elif statement.edited:
            continue
        elif find_login(statement.author, everyone) and not snapshot.is_author(statement.author):
            holding.clear()
        else:
            holding.pop(statement.author.casefold(), None)
    return tuple(holding.values())


def changes_requested_by(snapshot: PullSnapshot) -> tuple[str, ...]:
    """Owners whose last word is Request changes. Their own later vote ends it."""
    everyone = snapshot.ownership.everyone if snapshot.ownership else ()
    return tuple(
        review.author
        for review in last_decisions(snapshot.reviews)
        if review.state == "changes-requested"
        and find_login(review.author, everyone)
        and not any(
            same_login(ballot.voter, review.author) and ballot.at > review.created_at and not ballot.edited
            for ballot in snapshot.ballots
        )
    )


def merge_method(snapshot: PullSnapshot) -> MergeMethod:
    return chosen_method(snapshot) or snapshot.settings.merge.method


def chosen_method(snapshot: PullSnapshot) -> MergeMethod | None:
    chosen: MergeMethod | None = None
    for statement in granted(snapshot, "squash", "rebase"):
        named: MergeMethod = "squash" if statement.says("squash") else "rebase"
        if not statement.command.cancels:
            chosen = named
        elif chosen == named:
            chosen = None
    return chosen


def dismissed_id(statement: Statement) -> str:
    return statement.command.arguments.split()[0].lower()


def dismissals(snapshot: PullSnapshot) -> tuple[Dismissal, ...]:
    paths = {finding.id: finding.path for finding in snapshot.review.result.findings}
    found: dict[str, Dismissal] = {}
    for statement in granted(snapshot, "dismiss"):
        target = dismissed_id(statement)
        if target in paths:
            modules = snapshot.ownership.modules_for([paths[target]]) if snapshot.ownership else ()
        elif target == "review" and window(snapshot.sightings, statement.at).shows_only(snapshot.pull):
            modules = snapshot.modules
        else:
            continue
        if target not in found or not found[target].by_owner:
            reason = statement.command.arguments.split(maxsplit=1)[1]
            found[target] = Dismissal(target, statement.author, reason, snapshot.owns(statement.author, modules))
    return tuple(found.values())
