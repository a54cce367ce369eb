"""The votes that have been cast and not withdrawn, and the heads that each may have been cast on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from bot.domain.forge_data import ForgeReview
from bot.domain.modules import same_login
from bot.domain.records import Sighting
from bot.policy.sightings import whole_second, window
from bot.policy.statements import Statement

# Anyone can mine a commit whose id starts with a few given digits.
_UNMINABLE_DIGITS = 16


@dataclass(frozen=True, slots=True)
class Ballot:
    id: str  # of its comment or review
    voter: str
    kind: Literal["lgtm", "approve", "merge"]
    at: datetime
    named_head: str = ""  # a commit id, or the start of one
    edited: bool = False
    gives_lgtm: bool = True  # False for an /approve followed by /lgtm cancel


def ballots(said: Sequence[Statement], reviews: Sequence[ForgeReview], own_login: str) -> tuple[Ballot, ...]:
    """Oldest first."""
    cast = [
        Ballot(f"review-{review.id}", review.author, "lgtm", review.created_at, review.commit or "")
        for review in last_decisions(reviews)
        if review.state == "approved" and not same_login(review.author, own_login)
    ]
    for statement in said:
        for kind in ("lgtm", "approve", "merge"):
            if not statement.says(kind):
                continue
            if statement.command.cancels:
                cast = [kept for ballot in cast if (kept := _after_cancel(ballot, statement))]
            else:
                named = statement.command.arguments.lower()
                cast.append(Ballot(statement.comment, statement.author, kind, statement.at, named, statement.edited))
    return tuple(sorted(cast, key=lambda ballot: ballot.at))


def last_decisions(reviews: Sequence[ForgeReview]) -> list[ForgeReview]:
    """Each person's newest review that is more than a comment."""
    return list({review.author.casefold(): review for review in reviews if review.state != "commented"}.values())


def possible_heads(ballot: Ballot, sightings: Sequence[Sighting]) -> tuple[str, ...]:
    """The heads that the voter may have seen; none if the ballot names a commit that is not exactly one head."""
    if not ballot.named_head:
        return window(sightings, ballot.at).heads
    matching = [sighting for sighting in sightings if sighting.head.startswith(ballot.named_head)]
    heads = {sighting.head for sighting in matching}
    existed = any(sighting.at <= whole_second(ballot.at) for sighting in matching)
    return tuple(heads) if len(heads) == 1 and (existed or len(ballot.named_head) >= _UNMINABLE_DIGITS) else ()


def _after_cancel(ballot: Ballot, cancel: Statement) -> Ballot | None:
    if not same_login(ballot.voter, cancel.author) or ballot.at > cancel.at:
        return ballot
    if ballot.kind == cancel.command.name:
        return None
    return replace(ballot, gives_lgtm=False) if cancel.command.name == "lgtm" else ballot
