"""A review's piece of work: one operator, or one folder outside all operators, at the head and at the base."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import NamedTuple

from checks.context import Context, FileStore
from checks.cpp.wording import only_reworded
from checks.engine.blame import Blame
from checks.engine.run import Run, Sighting, printable
from checks.findings import ContractChange, Skipped
from checks.layout import Place
from checks.options import Options
from checks.source.diff import Change
from checks.source.tree import Tree

_OUTSIDE_THE_CONTRACT = ("kernel", "tests", "examples")


class Stop(NamedTuple):
    root: str
    is_operator: bool
    places: tuple[Place, ...]  # changed, under the old name and the new, or reached by the change
    uses_changed_constant: bool


class Before(NamedTuple):
    rule_ids: frozenset[str]  # those that were run
    sightings: list[Sighting]
    failed: set[tuple[str, str]]


class Visit(NamedTuple):
    after: list[Sighting]
    before: Before
    whole: bool  # the operator's own rules were run
    examined: set[tuple[str, str]]
    skipped: list[Skipped]
    contract_changes: list[ContractChange]


class Visitor:
    def __init__(self, base: Tree, head: Tree, changes: Collection[Change], options: Options) -> None:
        self.touched = {path for change in changes for path in (change.path, change.old_path) if path}
        self.blame = Blame(changes)
        self._base, self._head, self._options = base, head, options
        self._file_rules = options.file_rules()
        self._store = FileStore()

    def old(self) -> Context:
        return Context(self._base, self._options.profile, self._store)

    def new(self) -> Context:
        return Context(self._head, self._options.profile, self._store)

    def visit(self, stop: Stop) -> Visit:
        """Check the head, then the base with just the rules that found something."""
        old, run = self.old(), Run(self.new(), self._options)
        run.check_files(self._file_rules, _present(run.context, stop.places))
        changed = [place for place in stop.places if place.path in self.touched]
        whole = stop.is_operator and (
            stop.uses_changed_constant or any(_may_alter_contract(old, run.context, place) for place in changed)
        )
        contract_changes = self._check_whole(old, run, stop.root) if whole else []
        # An untouched file that could be read only in part is not this change's concern.
        concerned = {printable(place.path) for place in changed}
        skipped = run.failures() + [skip for skip in run.gaps() if skip.path in concerned]
        added_only = self._options.added_only
        found = {each.rule.id for each in run.sightings if not added_only(each.rule) or self.blame.on_added_line(each)}
        return Visit(
            run.sightings, self.before(stop, whole, found, old), whole, run.examined, skipped, contract_changes
        )

    def before(self, stop: Stop, whole: bool, rule_ids: Collection[str], context: Context | None = None) -> Before:
        run = Run(context or self.old(), self._options)
        run.check_files([rule for rule in self._file_rules if rule.id in rule_ids], _present(run.context, stop.places))
        if whole:
            run.check_operator([rule for rule in self._options.operator_rules() if rule.id in rule_ids], stop.root)
        return Before(frozenset(rule_ids), run.sightings, run.failed)

    def _check_whole(self, old: Context, run: Run, operator: str) -> list[ContractChange]:
        rules = self._options.operator_rules()
        run.check_operator(rules, operator)
        if rules and self._options.covers("", operator):
            from checks.contract.changes import contract_changes

            with run.guarded("the contract diff", operator):
                return list(contract_changes(old, run.context, operator, self._options.language))
        return []


def _present(context: Context, places: Iterable[Place]) -> list[Place]:
    return [context.place(place.path) for place in places if context.kind(place.path) not in (None, "folder")]


def _may_alter_contract(old: Context, new: Context, place: Place) -> bool:
    return place.layer not in _OUTSIDE_THE_CONTRACT and not (place.is_cpp and only_reworded(old, new, place.path))
