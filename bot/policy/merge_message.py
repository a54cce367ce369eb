"""The message of a merge, and the issues that it closes."""

from __future__ import annotations

import re
from collections.abc import Iterable

from bot.domain.forge_data import PullRequest
from bot.domain.subject import Subject
from bot.domain.verdict import Approvals
from bot.policy.snapshot import PullSnapshot
from bot.policy.visible_text import own_lines

_TRAILER = re.compile(r"^(?=\s*(?:reviewed|approved|merged|created|commit)-by\s*:)", re.IGNORECASE | re.MULTILINE)
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_CODE_SPAN = re.compile(r"`[^`]*`")
_CLOSES = re.compile(
    r"(?:\b(?:clos(?:e|es|ed)|fix(?:es|ed)?|resolve[sd]?)\b|关闭|修复|解决)[:：]?\s*"
    r"(?:(?P<repo>[\w.-]+/[\w.-]+)?#|https?://(?P<site>[^/\s]+)/(?P<linked>\S+?)/issues/)"
    r"(?P<number>[0-9]+|(?-i:I[0-9A-Z]{4,}))(?![0-9A-Za-z])",
    re.IGNORECASE,
)
_LONGEST_DESCRIPTION = 10_000


def merge_message(snapshot: PullSnapshot, approvals: Approvals) -> tuple[str, str]:
    """The title and the body."""
    pull, subject = snapshot.pull, snapshot.pull.subject
    # The author writes the description, and must not be able to write the record of who approved.
    description = _HIDDEN.sub("", pull.body.replace("\0", "")[:_LONGEST_DESCRIPTION]).strip()
    description = _TRAILER.sub("> ", "\n".join(description.splitlines()))
    committers = ";".join(_each_once(commit.committer.name for commit in snapshot.commits))
    trailers = [
        *(f"Reviewed-by: {login}" for login in _each_once(who for tally in approvals.tallies for who in tally.lgtm)),
        *(f"Approved-by: {login}" for login in _each_once(who for tally in approvals.tallies for who in tally.approve)),
    ]
    paragraphs = (
        f"!{subject.number} merge {pull.source_branch} into {pull.target_branch}",
        f"Created-by: {pull.author}\nCommit-by: {committers}\nMerged-by: {snapshot.own_login}",
        f"Description:\n{description}" if description else "",
        f"See merge request: {subject.repo}!{subject.number}",
        "\n".join(trailers),
    )
    return _TRAILER.sub("> ", " ".join(pull.title.split())), "\n\n".join(filter(None, paragraphs))


def closed_by(pull: PullRequest) -> tuple[Subject, ...]:
    """The issues of its own repository that the description says it closes."""
    repo = pull.subject.repo
    numbers = (
        match["number"]
        for line in own_lines(pull.body)
        for match in _CLOSES.finditer(_CODE_SPAN.sub("", line.text))
        if (match["repo"] or match["linked"] or repo).casefold() == repo.casefold()
        and (not match["site"] or f"://{match['site']}/" in pull.url)
    )
    return tuple(Subject(repo, "issue", number) for number in _each_once(numbers))


def _each_once(items: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(items))
