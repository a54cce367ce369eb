"""Carries out the commands whose effect lies outside the pull request: on the pipeline, and on the alarm."""

from __future__ import annotations

from dataclasses import replace

from bot.domain.records import Memo
from bot.forge.protocol import Refused
from bot.policy.orders import Orders
from bot.policy.snapshot import PullSnapshot
from bot.policy.statements import Statement
from bot.reconcile.context import Context
from bot.reconcile.outside import ServiceFailed, call_pipeline


def carry_out(context: Context, snapshot: PullSnapshot, orders: Orders) -> PullSnapshot:
    """Returns the snapshot as it is afterwards. A failure becomes an answer in `orders`."""
    store, pull = context.store, snapshot.pull
    if context.dry_run:
        return snapshot
    if statement := orders.clear_alarm:
        store.clear_alarm(pull.subject.repo, pull.target_branch)
        store.audit(pull.subject, f"clear-alarm:{statement.key}", "clear-alarm", statement.author, snapshot.alarm or "")
        store.remember(pull.subject, Memo("command", statement.key))
        snapshot = replace(snapshot, alarm=None)
    statement = orders.pipeline
    if statement and statement.key not in snapshot.memo_keys("ci-start"):
        try:
            _call(context, snapshot, statement)
        except (ServiceFailed, Refused) as failure:
            orders.answer(statement, "ci-not-started", reason=str(failure))
        else:
            head = "" if statement.says("stop") else pull.head
            started = Memo("ci-start", statement.key, {"head": head, "at": statement.at.isoformat()})
            store.remember(pull.subject, started)
            snapshot = replace(snapshot, memos=(*snapshot.memos, started))
    return snapshot


def _call(context: Context, snapshot: PullSnapshot, statement: Statement) -> None:
    pull, ci = snapshot.pull, snapshot.settings.ci
    subject = pull.subject
    if ci.url:
        request = {
            "id": f"{subject.key}:{statement.key}",
            "action": statement.command.name,
            "repo": subject.repo,
            "pull": subject.number,
            "commit": pull.head,
            "target": pull.target_branch,
            "requested_by": statement.author,
        }
        call_pipeline(ci.url, context.ci_secret, request)
    elif ci.workflow and context.forge.capabilities.workflows:
        # The workflow is the target branch's own, so a pull request cannot change what runs.
        inputs = {"pull": subject.number, "commit": pull.head}
        context.forge.dispatch_workflow(subject.repo, ci.workflow, pull.target_branch, inputs)
    else:
        raise ServiceFailed("this forge cannot dispatch workflows; set `ci.url` in the service's config")
