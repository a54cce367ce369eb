"""What the tasks that follow from an event do."""

from __future__ import annotations

from bot.domain.subject import Subject
from bot.reconcile.context import Context
from bot.reconcile.pull import reconcile_pull
from bot.reconcile.repo_policy import load_policy
from bot.service.tasks import Queue, Task, reconcile_task
from bot.store.mirror import NoSuchRef


def reconcile(context: Context, task: Task) -> None:
    subject = Subject.from_key(task.key)
    # A queue keeps a subject's jobs apart only within one lane.
    with context.store.subject_lock(subject):
        if subject.kind == "pull":
            reconcile_pull(context, subject)


def after_push(context: Context, queue: Queue, task: Task) -> None:
    """Wake the pull requests that were judged by another policy than the branch has now, and no others."""
    repo, branch = task.args["repo"], task.args["branch"]
    pulls = [pull for pull in context.store.open_pulls(repo) if pull.target_branch == branch]
    if not pulls:
        return
    try:
        tip = context.mirrors.fetch_branch(repo, context.forge.remote(repo), branch)
    except NoSuchRef:
        return
    version = load_policy(context, repo, branch, tip).version
    for pull in pulls:
        if pull.policy_version != version:
            queue.add(reconcile_task(pull.subject, "background", task.delivery))
