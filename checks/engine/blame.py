"""Tells the faults that a change brought in from those that were there before."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from checks.engine.run import Sighting
from checks.rule import OperatorRule
from checks.source.diff import Change

_LEAST_LIKENESS = 0.7
_MAX_TWINS = 20


class Blame:
    def __init__(self, changes: Iterable[Change]) -> None:
        self._changes = {change.path: change for change in changes}
        self._moved = {change.old_path: path for path, change in self._changes.items() if change.status == "renamed"}

    def on_added_line(self, sighting: Sighting) -> bool:
        change = self._changes.get(sighting.hit.path)
        return change is not None and (change.opaque or not change.lines.added.isdisjoint(sighting.lines))

    def old_path(self, path: str) -> str | None:
        return self._changes[path].old_path if path in self._changes else path

    def in_hunk(self, path: str, lines: range) -> bool:
        return self._hunk(path, lines, False) is not None

    def new(self, before: Sequence[Sighting], after: Sequence[Sighting]) -> list[Sighting]:
        """Pair the two sides off, by the surest likeness first, and return what is left of `after`."""
        known = {facet for each in before for facet in self._facets(each, True)}
        with_facets = [each for each in after if not known.issuperset(self._facets(each, False))]
        # Of two look-alikes, the one on a new line is the new one.
        after = sorted((each for each in after if not each.hit.facets), key=self.on_added_line)
        for likeness in (self._same_text, self._edited_in_place, self._moved_text):
            before, after = self._pair_off(before, after, likeness)
        return [*with_facets, *self._without_reworded(before, after)]

    def _without_reworded(self, before: Sequence[Sighting], after: Sequence[Sighting]) -> Iterator[Sighting]:
        """Drop what stands where the same rule fired before, in much the same words: the edit did not cause it."""
        waiting: defaultdict[Hashable, list[str]] = defaultdict(list)
        for each in before:
            if spot := self._spot(each, True):
                waiting[spot].append(each.content)
        for each in after:
            earlier = waiting[self._spot(each, False)]
            twin = next((text for text in earlier[:_MAX_TWINS] if _is_alike(text, each.content)), None)
            if twin is None:
                yield each
            else:
                earlier.remove(twin)

    def _spot(self, sighting: Sighting, old: bool) -> Hashable | None:
        path = self._path(sighting, old)
        hunk = self._hunk(path, sighting.lines, old)
        return None if hunk is None or isinstance(sighting.rule, OperatorRule) else (sighting.rule.id, path, hunk)

    @staticmethod
    def _pair_off(
        before: Sequence[Sighting], after: Sequence[Sighting], likeness: Callable[[Sighting, bool], Hashable]
    ) -> tuple[list[Sighting], list[Sighting]]:
        sides = [[(likeness(each, old), each) for each in side] for side, old in ((before, True), (after, False))]
        shared = Counter(key for key, _ in sides[0]) & Counter(key for key, _ in sides[1])
        left: tuple[list[Sighting], list[Sighting]] = ([], [])
        for side, unpaired in zip(sides, left, strict=True):
            pairs = shared.copy()
            for key, each in side:
                pairs[key] -= 1
                if pairs[key] < 0:
                    unpaired.append(each)
        return left

    def _path(self, sighting: Sighting, old: bool) -> str:
        return self._moved.get(sighting.hit.path, sighting.hit.path) if old else sighting.hit.path

    def _scope(self, sighting: Sighting, old: bool) -> str:
        """The operator's folder at the head, also where the change moved it."""
        inner = sighting.hit.path.removeprefix(sighting.scope)
        path = self._path(sighting, old)
        return path.removesuffix(inner) if inner.startswith("/") and path.endswith(inner) else sighting.scope

    def _facets(self, sighting: Sighting, old: bool) -> list[Hashable]:
        scope = self._scope(sighting, old)
        return [(sighting.rule.id, scope, facet.replace(sighting.scope, scope)) for facet in sighting.hit.facets]

    def _same_text(self, sighting: Sighting, old: bool) -> Hashable:
        return sighting.rule.id, sighting.key, self._path(sighting, old), sighting.content

    def _edited_in_place(self, sighting: Sighting, old: bool) -> Hashable:
        if isinstance(sighting.rule, OperatorRule):
            return sighting.rule.id, sighting.key, self._scope(sighting, old)
        path = self._path(sighting, old)
        return sighting.rule.id, sighting.key, path, self._hunk(path, sighting.lines, old)

    def _hunk(self, path: str, lines: range, old: bool) -> int | None:
        change = self._changes.get(path)
        spans = [hunk.old if old else hunk.new for hunk in change.lines.hunks] if change else []
        return next((n for n, span in enumerate(spans) if span.start < lines.stop and lines.start < span.stop), None)

    @staticmethod
    def _moved_text(sighting: Sighting, old: bool) -> Hashable:
        return sighting.rule.id, sighting.key, sighting.content


def _is_alike(one: str, other: str) -> bool:
    from difflib import SequenceMatcher

    return SequenceMatcher(None, one[:400], other[:400], autojunk=False).ratio() >= _LEAST_LIKENESS
