"""Which head a comment saw. No forge records it, so it is worked out from the heads seen before and after."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.domain.forge_data import PullRequest
from bot.domain.records import Sighting

# How long a forge's API may lag behind its own webhooks.
_API_LAG = timedelta(seconds=60)


@dataclass(frozen=True, slots=True)
class Window:
    """The sightings around one moment. The head at that moment was one of theirs."""

    before: tuple[Sighting, ...]  # those of the last second before it
    after: tuple[Sighting, ...]  # those of its own second, or else of the first one after it

    @property
    def heads(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(sighting.head for sighting in (*self.before, *self.after)))

    def shows_only(self, pull: PullRequest) -> bool:
        """Whether the pull request certainly had its present head and target at that moment."""
        seen = {(sighting.head, sighting.target_branch) for sighting in (*self.before, *self.after)}
        return bool(self.before) and seen == {(pull.head, pull.target_branch)}


def whole_second(moment: datetime) -> datetime:
    return moment.replace(microsecond=0)


def window(sightings: Sequence[Sighting], moment: datetime) -> Window:
    moment = whole_second(moment)
    last = max((sighting.at for sighting in sightings if sighting.at < moment), default=None)
    first = min((sighting.at for sighting in sightings if sighting.at >= moment), default=None)
    return Window(
        tuple(sighting for sighting in sightings if sighting.at == last),
        tuple(sighting for sighting in sightings if sighting.at == first),
    )


def target_tips(sightings: Sequence[Sighting], moment: datetime, branch: str) -> frozenset[str]:
    """Where the target branch was seen to stand, around that moment."""
    around = window([seen for seen in sightings if seen.target_tip and seen.target_branch == branch], moment)
    return frozenset(seen.target_tip for seen in (*around.before, *around.after) if seen.target_tip)


def api_is_behind(pull: PullRequest, sightings: Sequence[Sighting]) -> bool:
    """Whether a webhook has just announced a newer head than the one that the API gives."""
    present = [sighting for sighting in sightings if sighting.head == pull.head]
    if not present:
        return False
    first = min(sighting.at for sighting in present)
    # Only an API read knows the target's tip, so the sightings without one are announcements.
    announced = max((sighting.at for sighting in present if not sighting.target_tip), default=first)
    confirmed = {sighting.head for sighting in sightings if sighting.target_tip} | {pull.head}
    return any(
        sighting.head not in confirmed
        and sighting.at > first
        and sighting.at >= announced
        and pull.read_at - sighting.at < _API_LAG
        for sighting in sightings
    )
