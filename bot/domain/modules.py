"""A part of a repository and the people who answer for it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Module:
    name: str
    files: tuple[str, ...]  # the changed paths that fall in it
    # Logins in their owner's spelling, the nearest owners first.
    approvers: tuple[str, ...]
    reviewers: tuple[str, ...]  # all who may give an lgtm, approvers included
    lgtm_required: int
    approve_required: int


def same_login(one: str, other: str) -> bool:
    return one.casefold() == other.casefold()


def find_login(login: str, people: Iterable[str]) -> str | None:
    """`login` as `people` spell it, or None if it is not among them."""
    return next((person for person in people if same_login(person, login)), None)
