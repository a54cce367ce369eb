"""Reports what a change brings in."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from checks.context import Context, FileStore
from checks.engine.blame import Blame
from checks.engine.reach import dependants
from checks.engine.run import Run, Sighting, ordered_findings, ordered_skips, printable, to_findings
from checks.findings import ChangedFile, ContractChange, Finding, Related, Result, Skipped
from checks.layout import Place
from checks.options import Options
from checks.rule import OperatorRule, Rule
from checks.source.diff import Change
from checks.source.repository import Repository, Revision
from checks.source.tree import Tree
from checks.text import Text

_OUTSIDE_THE_CONTRACT = ("kernel", "tests", "examples")
_IN_DOCS = Text("what the docs say", "文档的说明")
_IN_CODE = Text("what the code does", "代码的实现")


def review(repository: Repository, base: str | Revision, head: str | Revision, options: Options) -> Result:
    """Review the change from the merge base of `base` and `head` to `head`."""
    head = repository.resolve(head)
    start = repository.merge_base(base, head)
    changes = repository.diff(start, head)
    work = _Review(repository.tree(start), repository.tree(head), changes, options)
    return work.result(dependants(repository, head, changes, work.old(), work.new()))


class _Review:
    def __init__(self, base: Tree, head: Tree, changes: Sequence[Change], options: Options) -> None:
        self._base, self._head, self._options = base, head, options
        self._changes = {change.path: change for change in changes}
        self._touched = {path for change in changes for path in (change.path, change.old_path) if path}
        self._rules = options.selected_rules()
        self._store = FileStore()
        self._blame = Blame(changes)
        self._before: list[Sighting] = []
        self._after: list[Sighting] = []
        self._unknown_before: set[tuple[str, str]] = set()
        self._examined: defaultdict[str, set[str]] = defaultdict(set)
        self._skipped: list[Skipped] = []
        self._contract_changes: list[ContractChange] = []

    def old(self) -> Context:
        return Context(self._base, self._options.profile, self._store)

    def new(self) -> Context:
        return Context(self._head, self._options.profile, self._store)

    def result(self, dependants: Iterable[str]) -> Result:
        # A unit is an operator, or a folder outside all operators. Each gets a context of its own on each side.
        units: defaultdict[tuple[str, bool], list[Place]] = defaultdict(list)
        old, new = self.old(), self.new()
        for path in sorted(self._touched.union(dependants)):
            place = new.place(path) if new.exists(path) else old.place(path)
            units[place.operator or path.rpartition("/")[0], place.operator is not None].append(place)
        visited = {unit: self._visit(*unit, places) for unit, places in units.items()}
        # What is still unexplained may have moved here from a unit whose base was not read for that rule.
        if len(units) > 1 and (open_rules := {sighting.rule for sighting in self._brought_in()}):
            for unit, places in units.items():
                if any(place.path in self._touched for place in places):
                    self._check_base(self.old(), *unit, places, open_rules - visited[unit])
        return Result(
            findings=ordered_findings(self._findings()),
            skipped=ordered_skips(self._skipped),
            files=tuple(self._describe(change, old, new) for change in self._changes.values()),
            contract_changes=tuple(self._contract_changes),
        )

    def _visit(self, root: str, is_operator: bool, places: Sequence[Place]) -> set[Rule]:
        """Check one unit at the head, and at the base with the rules that found something. Returns those rules."""
        old, run = self.old(), Run(self.new(), self._options)
        run.check_files(self._rules, self._present(run.context, places))
        if is_operator and self._bears_on_contract(places):
            run.check_operator(self._rules, root)
            self._compare_contracts(old, run, root)
        self._after += run.sightings
        for rule_id, path in run.examined:
            self._examined[path].add(rule_id)
        # An untouched file that could be read only in part is not this change's concern.
        concerned = {printable(path) for path in self._touched.intersection(place.path for place in places)}
        self._skipped += run.failures() + [skip for skip in run.gaps() if skip.path in concerned]
        rules = {each.rule for each in run.sightings if self._is_reportable(each)}
        self._check_base(old, root, is_operator, places, rules)
        return rules

    def _check_base(
        self, context: Context, root: str, is_operator: bool, places: Sequence[Place], rules: set[Rule]
    ) -> None:
        ordered = [rule for rule in self._rules if rule in rules]
        if not ordered:
            return
        run = Run(context, self._options)
        run.check_files(ordered, self._present(context, places))
        if is_operator and self._bears_on_contract(places):
            run.check_operator(ordered, root)
        self._before += run.sightings
        self._unknown_before |= run.failed

    def _compare_contracts(self, old: Context, run: Run, operator: str) -> None:
        if not self._options.covers("", operator) or not any(isinstance(rule, OperatorRule) for rule in self._rules):
            return
        with run.guarded("the contract diff", operator):
            from checks.contract.changes import contract_changes

            self._contract_changes += contract_changes(old, run.context, operator, self._options.language)

    @staticmethod
    def _present(context: Context, places: Iterable[Place]) -> list[Place]:
        return [context.place(place.path) for place in places if context.kind(place.path) not in (None, "folder")]

    def _bears_on_contract(self, places: Iterable[Place]) -> bool:
        return any(
            place.layer not in _OUTSIDE_THE_CONTRACT
            or any(isinstance(rule, OperatorRule) and rule.examines(place) for rule in self._rules)
            for place in places
        )

    def _is_reportable(self, sighting: Sighting) -> bool:
        change = self._changes.get(sighting.scope)
        old_scope = change.old_path if change else sighting.scope
        # With no result for the base, only a new line is surely the change's doing.
        if sighting.rule.added_only or (sighting.rule.id, old_scope) in self._unknown_before:
            return self._blame.on_added_line(sighting)
        return True

    def _brought_in(self) -> list[Sighting]:
        return [each for each in self._blame.new(self._before, self._after) if self._is_reportable(each)]

    def _findings(self) -> list[Finding]:
        new = set(self._brought_in())
        pairs = to_findings(self._after, self._options)
        return [self._at_the_edit(sighting, finding) for sighting, finding in pairs if sighting in new]

    def _at_the_edit(self, sighting: Sighting, finding: Finding) -> Finding:
        """A mismatch has two ends. Put it at the one that the author edited, where a forge can show it inline."""
        if not isinstance(sighting.rule, OperatorRule) or finding.suggestion is not None:
            return finding
        edited = [
            place for place in finding.related if self._blame.in_hunk(place.path, range(place.line, place.line + 1))
        ]
        if not edited or self._blame.in_hunk(finding.path, sighting.lines):
            return finding
        side = _IN_DOCS if finding.path.endswith(".md") else _IN_CODE
        related = (
            Related(finding.path, finding.line, side.pick(self._options.language)),
            *(place for place in finding.related if place != edited[0]),
        )
        return replace(finding, path=edited[0].path, line=edited[0].line, end_line=edited[0].line, related=related)

    def _describe(self, change: Change, old: Context, new: Context) -> ChangedFile:
        place = (old if change.status == "deleted" else new).place(change.path)
        return ChangedFile(
            path=printable(change.path),
            status=change.status,
            added=len(change.lines.added),
            removed=change.lines.removed,
            old_path=printable(change.old_path) if change.old_path and change.status == "renamed" else None,
            operator=place.operator and printable(place.operator),
            layer=place.layer,
            examined_by=tuple(sorted(self._examined[change.path])),
            hunks=tuple((hunk.new[0], hunk.new[-1]) for hunk in change.lines.hunks if hunk.new),
        )
