"""Examines a set-up and says what to fix. It writes nothing to the forge."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from bot.domain.setting_types import written_list
from bot.domain.settings import Settings
from bot.forge.protocol import UNREADABLE_JOBS, Capabilities, Forge, ForgeError, NotFound, Refused
from bot.policy.ci import jobs_to_name, must_name_jobs
from bot.policy.owners.audit import audit
from bot.reconcile.context import Context
from bot.reconcile.pull.seen import commit_jobs, read_jobs
from bot.reconcile.repo_policy import RepoPolicy, load_policy
from bot.store.known_jobs import KnownJobs
from checks.source.git import SourceError
from checks.source.repository import Repository

_OLDEST_GIT = (2, 38)
_MOST_LISTED = 5
_PULLS_SAMPLED = 5


@dataclass(frozen=True, slots=True)
class Diagnosis:
    level: Literal["ok", "note", "fault"]
    topic: str
    text: str
    fix: str = ""


def examine(context: Context, repo: str | None) -> Iterator[Diagnosis]:
    yield _git()
    try:
        login = context.forge.login()
    except ForgeError as error:
        fix = "Check --forge and --url, and set OPBOT_TOKEN to a valid token that may read its own account."
        yield Diagnosis("fault", "token", str(error), fix)
        return
    yield Diagnosis("ok", "token", f"signed in as {login}")
    if repo is None:
        yield _repositories(context.forge, login)
        return
    try:
        branch = context.forge.default_branch(repo)
    except Refused as refusal:
        why = "it does not exist, or is hidden from the token" if isinstance(refusal, NotFound) else refusal
        yield Diagnosis("fault", "rights", f"cannot read {repo}: {why}", f"Check the name, and add {login} to it.")
        return
    yield _rights(context.forge, repo, login)
    yield _webhook(context.forge, repo)
    yield from _policy(context, repo, branch)


def _git() -> Diagnosis:
    fix = "Install git {}.{} or later, which can merge without a work tree.".format(*_OLDEST_GIT)
    try:
        version = subprocess.run(["git", "--version"], capture_output=True, text=True, timeout=30).stdout.strip()
    except OSError:
        return Diagnosis("fault", "git", "git is not on PATH", fix)
    recent = tuple(map(int, re.findall(r"\d+", version)[:2])) >= _OLDEST_GIT
    return Diagnosis("ok", "git", version) if recent else Diagnosis("fault", "git", version, fix)


def _repositories(forge: Forge, login: str) -> Diagnosis:
    if not (names := forge.repositories()):
        return Diagnosis("fault", "rights", f"{login} may write to no repository", f"Add {login} to those it serves.")
    fix = f"For the webhook, labels, config and owners, name one: opbot doctor {names[0]}"
    return Diagnosis("ok", "rights", f"{login} may write to {_some(names)}", fix)


def _rights(forge: Forge, repo: str, login: str) -> Diagnosis:
    try:
        permission = forge.permission(repo, login)
    except Refused:  # only members may ask
        permission = "none"
    if permission in ("write", "admin"):
        return Diagnosis("ok", "rights", f"{login} has {permission} access")
    fix = f"Give {login} write access; without it opbot cannot label, assign or merge."
    return Diagnosis("fault", "rights", f"{login} may only read {repo}", fix)


def _webhook(forge: Forge, repo: str) -> Diagnosis:
    wanted = "a webhook to https://HOST/webhook with the secret of OPBOT_WEBHOOK_SECRET or its _FILE"
    try:
        hooks = forge.webhooks(repo)
    except ForgeError as error:
        text = f"not checked: listing them takes an admin, and a token with that scope ({error})"
        return Diagnosis("note", "webhook", text, f"See that there is {wanted}.")
    own = [hook for hook in hooks if urlsplit(hook.url).path.rstrip("/").endswith("/webhook")]
    if not own:
        fix = f"Add {wanted}. One set on the organisation also works, but cannot be seen from here."
        return Diagnosis("fault", "webhook", "none of the repository's webhooks ends in /webhook", fix)
    hook = min(own, key=lambda hook: (len(hook.missing), bool(hook.failure)))
    host = urlsplit(hook.url).netloc.rpartition("@")[2]  # the rest of the address may hold a secret
    if hook.missing:
        return Diagnosis("fault", "webhook", f"the one to {host} is incomplete", f"Turn on: {', '.join(hook.missing)}.")
    if hook.failure:
        fix = "401 means that the two secrets differ; otherwise check that the forge can reach opbot serve."
        return Diagnosis("fault", "webhook", f"the last delivery to {host} failed: {hook.failure}", fix)
    return Diagnosis("ok", "webhook", f"sends every needed event to {host}")


def _policy(context: Context, repo: str, branch: str) -> Iterator[Diagnosis]:
    try:
        tip = context.mirrors.fetch_branch(repo, context.forge.remote(repo), branch)
    except SourceError as error:
        fix = "The token must be allowed to read the code, and the default branch must have a commit."
        yield Diagnosis("fault", "git", f"cannot fetch {repo}: {error}", fix)
        return
    if any(job.name == UNREADABLE_JOBS for job in context.forge.jobs(repo, tip)):
        fix = "A fine-grained token cannot be given that right: use a GitHub App, or a classic token."
        yield Diagnosis("fault", "rights", "the token may not read check runs, so CI would wait for ever", fix)
    policy = load_policy(context, repo, branch, tip)
    if policy.own_fault:
        yield Diagnosis("fault", "config", policy.problems[0], f"Correct it on {branch}; opbot config check tries it.")
        return
    yield from _labels(context.forge, repo, policy.settings)
    yield Diagnosis("ok", "config", f"on {branch}, turned on: {', '.join(_features(policy.settings)) or 'nothing'}")
    yield from _config_against_forge(policy.settings, context.forge.capabilities)
    yield from _unnamed_jobs(context, repo, policy.settings, tip)
    with Repository(context.mirrors.git(repo).directory) as repository:
        yield from _owners(policy, sorted(repository.tree(tip).walk("")))


def _features(settings: Settings) -> list[str]:
    switches = {
        "review": settings.checks.enabled,
        "approvals": settings.approvals_on,
        "CLA": settings.cla_on,
        "CI": settings.ci_on,
        "merge": settings.merge.auto,
        "issue sweep": settings.issues.enabled and settings.issues.sweep,
    }
    return [name for name, on in switches.items() if on]


def _labels(forge: Forge, repo: str, settings: Settings) -> Iterator[Diagnosis]:
    names, used = settings.labels, list(settings.ci.job_labels.values())
    used += [names.lgtm, names.approved] if settings.approvals_on else []
    used += [names.cla_yes, names.cla_no] if settings.cla_on else []
    used += [names.ci_running, names.ci_passed, names.ci_failed] if settings.ci_on else []
    used += settings.issues.labels.model_dump().values() if settings.issues.sweep else []
    present, longest = set(forge.repo_labels(repo)), forge.capabilities.longest_label
    missing = [label for label in used if label not in present]
    if too_long := [label for label in missing if len(label) > longest]:
        text = f"this forge takes {longest} characters at most, so it cannot have {_some(too_long)}"
        yield Diagnosis("fault", "labels", text, "Choose a shorter name in .opbot.yaml.")
    else:
        yield Diagnosis("ok", "labels", f"opbot will create {_some(missing)}" if missing else "none is missing")
    managed = {*used, *names.model_dump().values()}
    if absent := [rule.label for rule in settings.merge.require_labels if rule.label not in present | managed]:
        text = f"a merge requires {_some(absent)}, which the repository lacks"
        yield Diagnosis("note", "labels", text, "Create it, unless the organisation has it, or correct the name.")


def _config_against_forge(settings: Settings, can: Capabilities) -> Iterator[Diagnosis]:
    if settings.ci.workflow and not settings.ci.url and not can.workflows:
        fix = "Give the pipeline's address as ci.url in the --config file."
        yield Diagnosis("fault", "config", "ci.workflow is set, but opbot cannot start one on this forge", fix)
    if settings.ci.required and not can.statuses and not can.runs:
        fix = "Have the pipeline report each job to POST /ci, or use ci.labels-from."
        yield Diagnosis("note", "config", "ci.required is set, and this forge has no commit statuses", fix)
    if settings.merge.auto and not settings.approvals_on:
        fix = "Name owners, and leave approvals.enabled on."
        yield Diagnosis("fault", "config", "merge.auto is set, but without approvals nothing will merge", fix)
    if settings.merge.auto and not can.merge_guard:
        fix = "opbot looks again before each merge and checks after it; see docs/admins/forges.md for what remains."
        yield Diagnosis("note", "config", "this forge cannot tie a merge to one commit", fix)


def _unnamed_jobs(context: Context, repo: str, settings: Settings, tip: str) -> Iterator[Diagnosis]:
    if not must_name_jobs(settings):
        return
    pulls = context.forge.open_pulls(repo)[-_PULLS_SAMPLED:]
    seen = [job.name for pull in pulls for job in read_jobs(context, pull) if not job.is_part]
    seen += KnownJobs(context.store.database, repo).names()
    if names := jobs_to_name(settings, seen or [job.name for job in commit_jobs(context, repo, tip)]):
        fix = f"Add ci: {{required: {written_list(names)}}} to .opbot.yaml, or required: [] to wait for none by name."
        yield Diagnosis("fault", "config", "CI reports here, and nothing merges until the settings name its jobs", fix)


def _owners(policy: RepoPolicy, files: list[str]) -> Iterator[Diagnosis]:
    for problem in policy.problems:
        yield Diagnosis("fault", "owners", problem, "Nothing merges until the owners can be read.")
    if policy.ownership is None:
        if not policy.problems:
            fix = "For approvals, set modules or owners in .opbot.yaml."
            yield Diagnosis("note", "owners", "none are named, so opbot only reviews", fix)
        return
    found = audit(policy.ownership, files)
    faults = [*policy.ownership.warnings, *(f"{fault.claim.source}: {fault.message}" for fault in found)]
    if faults:
        more = f" (and {len(faults) - 1} more)" if len(faults) > 1 else ""
        yield Diagnosis("fault", "owners", faults[0] + more, "Correct the entry; opbot owners check lists them all.")
    else:
        yield Diagnosis("ok", "owners", "every entry matches a file, and every module can reach its counts")


def _some(names: list[str]) -> str:
    rest = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {rest} more" if rest > 0 else "")
