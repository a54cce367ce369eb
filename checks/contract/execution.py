"""Follows a function down all its paths at once, narrowing the ranks and dtypes that can reach each point."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from checks.contract.expressions import Evaluator, Frame, Store, either
from checks.contract.program import Program
from checks.contract.statements import Block, Declare, Evaluate, If, Leave, Loop, Statement, Switch, assigned_in
from checks.contract.symbols import (
    ANY,
    FAILURE,
    Domain,
    Items,
    Site,
    Slot,
    Split,
    Symbol,
    condition,
    join,
    meet,
)
from checks.cpp.function import Function

MAX_DEPTH = 12
MAX_STEPS = 2500
MAX_TURNS = 40
_BY_TURN = re.compile(rb"Input|Output|DimNum|DataType|[dD]type|DTYPE|_DIM")  # a loop that may take a parameter a turn


class Path(NamedTuple):
    domain: Domain
    store: Store


class Executor(Evaluator):
    """The current path is `self.store` and a domain that is passed along; None once it has ended."""

    def __init__(self, program: Program, product: str) -> None:
        super().__init__(program, product)
        self.refusal: Site | None = None  # the first check that fails whatever the input
        self._steps = 0
        self._calls = 0
        self._active: list[Function] = []
        self._jumps: list[dict[str, list[Path]]] = []  # for each loop or switch around, its breaks and continues

    def run(self, function: Function, arguments: list[Symbol], references: list[str | None], this: Slot) -> Symbol:
        if function in self._active or len(self._active) > MAX_DEPTH or self._steps > MAX_STEPS or not function.parses:
            self.tests.blind = True
            return None
        self._calls += 1
        frame = Frame(function.file, f"{self._calls}:", this, Site(function.file, function.start, function.start + 1))
        for parameter, argument, reference in zip(function.parameters, arguments, references, strict=False):
            shared = reference and parameter.type.endswith(("&", "*")) and not parameter.type.startswith("const")
            path = frame.paths[parameter.name] = reference if reference and shared else frame.prefix + parameter.name
            self.keep(path, argument, parameter.name)
        for parameter in function.parameters[len(arguments) :]:
            frame.paths[parameter.name] = frame.prefix + parameter.name
        self._active.append(function)
        jumps, self._jumps = self._jumps, []
        if (domain := self._block(self.program.body(function), ANY, frame)) is not None:
            frame.exits.append((None, domain, self.store))
        self._jumps = jumps
        self._active.pop()
        if not frame.exits:
            return None
        # The caller goes on from the exits that succeed.
        going_on = [Path(domain, store) for value, domain, store in frame.exits if not _is_failure(value)]
        self._merge(going_on or [Path(*frame.exits[-1][1:])])
        self.store = {path: value for path, value in self.store.items() if not path.startswith(frame.prefix)}
        return either([(value, domain) for value, domain, _ in frame.exits])

    def _block(self, block: Block | Leave | None, domain: Domain | None, frame: Frame) -> Domain | None:
        if domain is None:
            return None
        for statement in self._worth_running(block, frame) if isinstance(block, Block) else [block] if block else []:
            self._steps += 1
            frame.site = Site(frame.file, statement.start, statement.end)
            after = self._statement(statement, domain, frame)
            if after is None:
                return None
            domain = after
        return domain

    def _worth_running(self, block: Block, frame: Frame) -> Iterator[Statement]:
        """Most of a tiling function is arithmetic, which is passed over without being converted."""
        for line in block.lines:
            if (
                line.steers
                or not self.live.isdisjoint(line.words)
                or self.program.words_tell(line.words)
                or line.declares_plainly
            ):
                yield from line.statements
            elif b"=" in line.code or b"++" in line.code or b"_back" in line.code:
                self._forget(line.assigned, frame)

    def _statement(self, statement: Statement, domain: Domain, frame: Frame) -> Domain | None:
        if isinstance(statement, If):
            return self._branch(statement, domain, frame)
        if isinstance(statement, Loop):
            return self._loop(statement, domain, frame)
        if isinstance(statement, Switch):
            return self._switch(statement, domain, frame)
        asks = isinstance(statement, Declare) and statement.type == "bool"
        launches = statement.value is not None and self.idioms.launch_scope in statement.value.key and not asks
        if launches or self._steps > MAX_STEPS:
            self._stop(domain, frame)
            return None
        value = self.value(statement.value, frame) if statement.value else None
        if isinstance(statement, Declare):
            self._declare(statement, value, frame)
        elif not isinstance(statement, Evaluate):
            if statement.keyword == "return":
                frame.exits.append((value, domain, self.store))
            elif waiting := next((one for one in reversed(self._jumps) if statement.keyword in one), None):
                waiting[statement.keyword].append(Path(domain, self.store))
            return None
        return domain

    def _stop(self, domain: Domain, frame: Frame) -> None:
        """Leave the rest of a function unread."""
        self.tests.blind |= self._steps > MAX_STEPS
        self.tests.launched = True
        frame.exits.append((None, domain, self.store))

    def _declare(self, statement: Declare, value: Symbol, frame: Frame) -> None:
        path = frame.paths[statement.name] = frame.prefix + statement.name
        if isinstance(value, Slot) and value.type:
            self.keep(path, value, statement.name)
        elif isinstance(value, Slot) and statement.reference:
            frame.paths[statement.name] = value.path
        else:
            self.keep(
                path, Slot(path, statement.type) if value is None or isinstance(value, Slot) else value, statement.name
            )

    def _branch(self, statement: If, domain: Domain, frame: Frame) -> Domain | None:
        test = condition(self.value(statement.test, frame))
        store, ends = self.store, []
        for block, narrowed in ((statement.then, test.true), (statement.otherwise, test.false)):
            if narrowed is None:
                continue
            # Only the last way to be taken may use up the store.
            self.store = (
                dict(store) if narrowed is test.true and isinstance(block, Block) and test.false is not None else store
            )
            exits = len(frame.exits)
            after = self._block(block, meet(domain, narrowed), frame)
            if after is not None:
                ends.append(Path(after, self.store))
            elif len(frame.exits) == exits + 1 and _is_failure(frame.exits[-1][0]):
                if None in (test.true, test.false) and self.refusal is None:
                    self.refusal = Site(frame.file, statement.start, statement.end)
                for variable, (values, _) in narrowed.items():
                    # `rank == 3 && ...` is a rule for that rank, and so vouches for it.
                    if (variable[1] == "dtype" or len(values) > 2) and values != self.tests.universe(variable[1]):
                        self.tests.doubt(variable, values)
            elif block is statement.then and not isinstance(block, Block):
                store = dict(store)
        return self._merge(ends)

    def _loop(self, loop: Loop, domain: Domain | None, frame: Frame) -> Domain | None:
        """Unrolled where the turns are known, and else run once: a check in it is taken to be reached."""
        breaks: list[Path] = []
        items = self.value(loop.each[1], frame) if loop.each else None
        code = frame.file.source.code[loop.start : loop.end]
        turn = 0
        while domain is not None:
            if loop.each:
                going = turn < len(items) if isinstance(items, Items) else None
                path = frame.paths[loop.each[0]] = frame.prefix + loop.each[0]
                self.keep(path, self.element(items, turn) if going is not False else None, loop.each[0])
            else:
                test = condition(self.value(loop.test, frame)) if loop.step and loop.test else None
                going = None if test is None or (test.true is None) == (test.false is None) else test.false is None
            if going is False:
                break
            once = going is None or turn >= MAX_TURNS or not (loop.each or _BY_TURN.search(code))
            if once:
                self._forget(assigned_in(code), frame)
            self._jumps.append({"break": breaks, "continue": []})
            after = self._block(loop.body, domain, frame)
            ends = self._jumps.pop()["continue"] + ([Path(after, self.store)] if after is not None else [])
            if once and not ends:
                ends = [Path(domain, dict(self.store))]
            domain = self._merge(ends)
            if once:
                self._forget(assigned_in(code), frame)
                break
            if loop.step:
                self.value(loop.step, frame)
            turn += 1
        return self._merge(breaks + ([Path(domain, self.store)] if domain is not None else []))

    def _forget(self, names: list[str], frame: Frame) -> None:
        for name in names:
            path = frame.paths.get(name) or f"{frame.this.path}.{name}"
            if path in self.store:
                self.store[path] = None

    def _switch(self, switch: Switch, domain: Domain, frame: Frame) -> Domain | None:
        subject, site = self.value(switch.subject, frame), frame.site
        matches = [
            condition(self.tests.compare("==", subject, self.value(label, frame), site)) if label else None
            for label, _ in switch.cases
        ]
        unmatched: Domain | None = domain
        for match in matches:
            unmatched = meet(unmatched, match.false) if match else unmatched
        store, breaks = self.store, list[Path]()
        falling: list[Path] = []
        self._jumps.append({"break": breaks})
        for match, (_, block) in zip(matches, switch.cases, strict=True):
            entered = meet(domain, match.true) if match else unmatched
            merged = self._merge(falling + ([Path(entered, dict(store))] if entered is not None else []))
            after = self._block(block, merged, frame)
            falling = [Path(after, self.store)] if after is not None else []
        self._jumps.pop()
        skipping = [Path(unmatched, store)] if unmatched is not None and None not in matches else []
        return self._merge(breaks + falling + skipping)

    def _merge(self, paths: list[Path]) -> Domain | None:
        if not paths:
            return None
        domain: Domain | None = paths[0].domain
        store = paths[0].store
        for other in paths[1:]:
            if other.store is not store and other.store != store:
                store = _merged_stores(Path(domain or ANY, store), other)
            domain = join(domain, other.domain)
        self.store = store
        return domain


def _merged_stores(one: Path, other: Path) -> Store:
    merged = {**one.store, **other.store}
    for path, value in one.store.items():
        rival = other.store.get(path, value)
        if rival is not value and rival != value:
            merged[path] = either([(value, one.domain), (rival, other.domain)])
    # A member that only one way has set keeps its parameter, but not a number or a verdict.
    for path in one.store.keys() ^ other.store.keys():
        if isinstance(merged[path], int | str | Split | Items):
            merged[path] = None
    return merged


def _is_failure(value: Symbol) -> bool:
    return value is False or value is FAILURE
