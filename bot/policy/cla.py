"""Whether everyone behind the commits has signed the CLA."""

from __future__ import annotations

from bot.domain.verdict import ClaVerdict
from bot.policy.access import granted
from bot.policy.snapshot import Person, PullSnapshot


def contributors(snapshot: PullSnapshot) -> dict[str, Person]:
    """By casefolded address."""
    which = snapshot.settings.cla.emails
    authors = [commit.author for commit in snapshot.commits if which != "committer"]
    committers = [commit.committer for commit in snapshot.commits if which != "author"]
    return {person.email.casefold(): person for person in (*committers, *authors)}


def judge_cla(snapshot: PullSnapshot) -> ClaVerdict:
    last_word = [*granted(snapshot, "cla", "check-cla")][-1:]
    if snapshot.unsigned is None or not snapshot.commits or any(word.says("cla") for word in last_word):
        return ClaVerdict("unknown")
    people = [person for address, person in contributors(snapshot).items() if address in snapshot.unsigned]
    unsigned = tuple(sorted(f"{person.name} <{person.email}>" for person in people))
    return ClaVerdict("unsigned" if unsigned else "signed", unsigned)
