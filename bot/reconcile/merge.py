"""Merges exactly the head that was judged, then checks what landed."""

from __future__ import annotations

import logging
from collections.abc import Mapping

from bot.domain.actions import SetState
from bot.domain.forge_data import PullRequest
from bot.domain.messages import Notice
from bot.domain.records import Memo
from bot.domain.subject import Subject
from bot.forge.protocol import Refused, Unavailable
from bot.policy.gate import Judgement, circumstances, judge
from bot.policy.merge_message import closed_by, merge_message
from bot.policy.orders import orders
from bot.policy.snapshot import PullSnapshot
from bot.policy.standing import merge_method
from bot.reconcile.apply import apply
from bot.reconcile.context import Context
from bot.reconcile.git_facts import GitFacts
from bot.reconcile.pull_snapshot import read_pull, take_snapshot

# Reading the pull request, merging it, and reading it again.
_UNHURRIED_CALLS = 3
_MOST_ISSUES = 20

log = logging.getLogger(__name__)


def may_merge(snapshot: PullSnapshot, judgement: Judgement) -> bool:
    verdict = judgement.verdict
    ready = not verdict.blockers and verdict.approvals is not None
    return ready and snapshot.settings.merge.auto and snapshot.pull.state == "open"


def merge(context: Context, judged: PullRequest) -> None:
    """Whatever comes of it, the caller must reconcile again."""
    subject = judged.subject
    with context.store.merge_lock(subject.repo, judged.target_branch):
        # Another merge may have moved the target while this one waited, so judge afresh.
        snapshot = take_snapshot(context, *read_pull(context, subject))
        judgement = judge(snapshot)
        if _position(snapshot.pull) != _position(judged) or not may_merge(snapshot, judgement):
            return
        # A command that has just come, such as /close, goes first.
        if orders(snapshot).handled:
            return
        if landed := _send(context, snapshot, judgement):
            # Still under the lock, so that nothing more merges after a merge that went wrong.
            verify_merge(context, landed)


def _position(pull: PullRequest) -> tuple[str, str, str]:
    return pull.state, pull.head, pull.target_branch


def _send(context: Context, snapshot: PullSnapshot, judgement: Judgement) -> PullRequest | None:
    forge, store, pull = context.forge, context.store, snapshot.pull
    approvals = judgement.verdict.approvals
    assert approvals is not None
    title, message = merge_message(snapshot, approvals)
    method = merge_method(snapshot)
    votes = "; ".join(
        f"{tally.module.name}: lgtm {', '.join(tally.lgtm)}, approve {', '.join(tally.approve)}"
        for tally in approvals.tallies
    )
    attempt = {
        "head": pull.head,
        "branch": pull.target_branch,
        "tip": snapshot.target_tip,
        "method": method,
        "reason": f"{method} of {pull.head[:12]} into {pull.target_branch}; {votes}",
        "issues": " ".join(issue.number for issue in closed_by(pull)),
    }
    # Stored first: if the process dies mid-merge, the next run still verifies it.
    store.replace(pull.subject, Memo("merge", "sent", attempt))
    with forge.reserve(_UNHURRIED_CALLS):
        # No forge guards the target branch, and not all guard the head.
        if _position(forge.pull(pull.subject)) != _position(pull):
            store.forget(pull.subject, "merge", "sent")
            return None
        try:
            landed = forge.merge(pull.subject, pull.head, method, title, message)
        except Refused as refusal:
            after = forge.pull(pull.subject)
            # An earlier attempt whose answer was lost may have gone through just now.
            if after.state == "merged":
                return after
            store.forget(pull.subject, "merge", "sent")
            if after.head == pull.head:
                words = {"circumstances": circumstances(snapshot), "words": str(refusal)}
                store.replace(pull.subject, Memo("merge", "refused", words))
            return None
        store.replace(pull.subject, Memo("merge", "sent", attempt | {"landed": landed or ""}))
        return forge.pull(pull.subject)


def _merge_memos(context: Context, subject: Subject) -> dict[str, Mapping[str, str]]:
    return {memo.key: memo.value for memo in context.store.memos(subject) if memo.kind == "merge"}


def verify_merge(context: Context, pull: PullRequest) -> None:
    """If opbot merged it, check once that what landed is what was judged, and raise the alarm if not."""
    store, subject = context.store, pull.subject
    memos = _merge_memos(context, subject)
    sent = memos.get("sent")
    if sent and pull.state == "open" and pull.head != sent["head"]:
        store.forget(subject, "merge", "sent")
    if pull.state != "merged" or sent is None or "verified" in memos:
        return
    store.audit(subject, "merge", "merge", context.forge.login(), sent["reason"])
    stranger = _unjudged_commit(context, pull, sent)
    if stranger:
        reason = f"{subject.key} was judged at {sent['head'][:12]}, but {stranger[:12]} was merged"
        log.error("%s; merging into %s is stopped", reason, pull.target_branch)
        store.raise_alarm(subject.repo, pull.target_branch, reason)
        store.audit(subject, "alarm", "alarm", context.forge.login(), reason)
    store.replace(subject, Memo("merge", "verified", {"stranger": stranger or ""}))


def _unjudged_commit(context: Context, pull: PullRequest, sent: Mapping[str, str]) -> str | None:
    repo = pull.subject.repo
    if pull.target_branch != sent["branch"]:
        return pull.merge_commit or pull.head
    if context.forge.capabilities.merge_guard:
        return None
    # The head that the forge reports may have moved since the merge, or lag behind it. The tree cannot.
    tip = context.mirrors.fetch_branch(repo, context.forge.remote(repo), pull.target_branch)
    merged = sent.get("landed") or pull.merge_commit or tip
    if merged == sent["tip"] or not context.mirrors.has(repo, merged):
        raise Unavailable(f"git does not show the merge of {pull.subject.key} yet")
    git = GitFacts(context.mirrors.git(repo))
    if not context.mirrors.has(repo, sent["head"], sent["tip"]):
        return None if pull.head == sent["head"] else merged
    tree = git.tree(merged)
    if git.trial_merge(sent["head"], sent["tip"])[0] == tree:
        return None
    # Someone may have pushed to the target just before. A rebase lands several commits, so its parent proves nothing.
    if sent["method"] != "rebase" and git.trial_merge(sent["head"], git.first_parent(merged))[0] == tree:
        return None
    return merged


def alarm_notices(snapshot: PullSnapshot) -> list[Notice]:
    sent, verified = snapshot.memo("merge", "sent"), snapshot.memo("merge", "verified")
    if not sent or not verified or not verified["stranger"]:
        return []
    values = {"branch": snapshot.pull.target_branch, "judged": sent["head"], "merged": verified["stranger"]}
    return [Notice("alarm", "alarm", snapshot.ownership.maintainers if snapshot.ownership else (), values=values)]


def close_issues(context: Context, snapshot: PullSnapshot) -> None:
    """After a merge by opbot, and once: an issue that someone then reopens stays open."""
    subject, sent = snapshot.pull.subject, snapshot.memo("merge", "sent")
    if snapshot.pull.state != "merged" or sent is None or snapshot.memo("merge", "issues-closed") is not None:
        return
    linked = [issue for issue in context.forge.linked_issues(subject) if issue.repo == subject.repo]
    named = [Subject(subject.repo, "issue", number) for number in sent["issues"].split()]
    for issue in list(dict.fromkeys([*linked, *named]))[:_MOST_ISSUES]:
        try:
            if context.forge.issue(issue).state == "open":
                apply(context, issue, [SetState("closed", snapshot.own_login, f"{subject.key} was merged")])
        except Refused as refusal:
            log.info("%s: %s was not closed: %s", subject.key, issue.key, refusal)
    context.store.remember(subject, Memo("merge", "issues-closed"))
