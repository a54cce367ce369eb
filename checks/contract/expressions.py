"""The value of an expression, in terms of the parameters' ranks and dtypes."""

from __future__ import annotations

import operator
import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field

from checks.contract.comparisons import Comparisons, variables_in
from checks.contract.program import Program
from checks.contract.symbols import (
    FAILURE,
    UNDECIDED,
    Domain,
    Dtype,
    Items,
    Number,
    Origin,
    Platform,
    Promoted,
    Rank,
    Shape,
    Site,
    Slot,
    Split,
    Symbol,
    Tensor,
    condition,
    join,
    meet,
    negation,
)
from checks.cpp.expr import NEGATED, Expr
from checks.cpp.file import CppFile

Store = dict[str, Symbol]

_ARITHMETIC: dict[str, Callable[[int, int], int]] = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_CONSTANT_NAME = re.compile(r"[A-Z]|k[A-Z]")
_LIMIT_NAME = re.compile(r"(?i:max|min|limit)|^[A-Z_\d]+$")
_MAX_CONSTANT_DEPTH = 8
_WORTH_FOLLOWING = (Tensor, Shape, Rank, Dtype, Promoted, Platform, Split, Items, str, bool)


@dataclass(slots=True)
class Frame:
    """One call in progress."""

    file: CppFile
    prefix: str  # of its variables' paths in the store
    this: Slot
    site: Site  # the statement being run
    paths: dict[str, str] = field(default_factory=dict)  # a reference has the path of what it refers to
    exits: list[tuple[Symbol, Domain, Store]] = field(default_factory=list)


class Evaluator(ABC):
    def __init__(self, program: Program, product: str) -> None:
        self.program = program
        self.idioms = program.idioms
        self.tests = Comparisons(product, program.vocabulary, program.idioms)
        self.store: Store = {}
        self.live: set[bytes] = set()  # the names that have held something worth following
        self._constant_depth = 0

    @abstractmethod
    def call(self, expr: Expr, frame: Frame) -> Symbol: ...

    def value(self, expr: Expr, frame: Frame) -> Symbol:
        kind = expr.kind
        if kind == "name":
            return self._name(expr, frame)
        if kind == "call":
            return self.call(expr, frame)
        if kind == "binary":
            return self._binary(expr, frame)
        if kind == "number":
            return expr.integer
        if kind in ("bool", "null"):
            return expr.name == "true"
        if kind == "unary":
            operand = self.value(expr.args[0], frame)
            if expr.name == "!":
                return negation(condition(operand))
            return operand if expr.name in "*&" else -operand if expr.name == "-" and isinstance(operand, int) else None
        if kind == "member":
            return self._member(expr, frame)
        if kind == "list":
            items = Items([self.value(item, frame) for item in expr.args])
            self.tests.lose(items)
            return items
        if kind == "index" and expr.receiver and expr.args:
            return self.element(self.value(expr.receiver, frame), self.value(expr.args[0], frame))
        if kind == "ternary":
            return self._choice(expr, frame)
        if kind == "assign":
            return self._assign(expr, frame)
        if (
            kind == "other"
            and expr.name.startswith("[")
            and any(word in expr.name for word in self.idioms.rank_of | self.idioms.dtype_of)
        ):
            self.tests.blind = True  # a lambda
        self.tests.lose([self.store.get(frame.paths.get(word, "")) for word in re.findall(r"\w+", expr.name)])
        return None

    def keep(self, path: str, value: Symbol, name: str) -> None:
        self.store[path] = value
        if isinstance(value, _WORTH_FOLLOWING) and not (isinstance(value, Split) and value == UNDECIDED):
            self.live.add(name.encode())

    def path(self, expr: Expr, frame: Frame) -> str | None:
        """Where in the store a variable or member lives."""
        if expr.kind == "name":
            return frame.paths.get(expr.name) or f"{frame.this.path}.{expr.name}"
        if expr.kind == "unary" and expr.name in "*&":
            return self.path(expr.args[0], frame)
        if expr.kind == "member" and expr.receiver:
            owner = self.value(expr.receiver, frame)
            return f"{owner.path}.{expr.name}" if isinstance(owner, Slot) else None
        return None

    def element(self, container: Symbol, index: Symbol) -> Symbol:
        if isinstance(container, Tensor):  # of a tensor list
            return container
        if isinstance(container, Items):
            if isinstance(index, int) and 0 <= index < len(container):
                return container[index]
            self.tests.doubt_all(container)
        return None

    def _name(self, expr: Expr, frame: Frame) -> Symbol:
        name = expr.name
        path = frame.paths.get(name)
        if path:
            return self.store.get(path, Slot(path))
        vocabulary, dialect = self.program.vocabulary, frame.file.dialect
        if name.isupper():
            if name.startswith(vocabulary.dtype_prefixes) and (dtype := vocabulary.dtype(name)):
                return dtype
            if name.startswith(vocabulary.dtype_prefixes[0]):
                return name
            if name in self.idioms.enumerators:
                return self.idioms.enumerators[name]
            if dialect.success_values.search(name):
                return 0
            if dialect.failure_values.search(name) and not frame.file.source.constants(name):
                return FAILURE
        path = f"{frame.this.path}.{name}"
        if path in self.store:
            return self.store[path]
        if _CONSTANT_NAME.match(name) or frame.file.source.constants(name):
            return self._constant(name, frame)
        return Slot(path)

    def _member(self, expr: Expr, frame: Frame) -> Symbol:
        if expr.name in self.idioms.platform_queries:
            return Platform(self.idioms.platform_queries[expr.name])
        owner = self.value(expr.receiver, frame) if expr.receiver else None
        if isinstance(owner, Slot):
            path = f"{owner.path}.{expr.name}"
            return self.store.get(path, Slot(path))
        if isinstance(owner, Items):  # a struct, filled by position
            fields = self.program.fields(expr.name, frame.file)
            if fields and len(fields) == len(owner):
                return owner[fields.index(expr.name)]
            self.tests.doubt_all(owner)
        return None

    def _constant(self, name: str, frame: Frame) -> Symbol:
        key = (frame.file.path, name)
        if key in self.program.constants:
            return self.program.constants[key]
        found = frame.file.constant(name) or self.program.own_constant(name)
        if found is None or self._constant_depth > _MAX_CONSTANT_DEPTH:
            self.program.constants[key] = self.idioms.constants.get(name)
            return self.program.constants[key]
        self._constant_depth += 1
        value = self.value(found.value, Frame(found.file, "", Slot(""), frame.site))
        self._constant_depth -= 1
        if isinstance(value, Items) and len(value) == 1 and isinstance(value[0], int):
            value = value[0]  # `constexpr size_t LIMIT{8}`
        if isinstance(value, int | Items) and not isinstance(value, bool):
            value = Number(value) if isinstance(value, int) else Items(value)
            value.origin = Origin(found.file.path, found.line)
        if all(part.kind != "call" for part in found.value.walk()):
            self.program.constants[key] = value
        return value

    def _binary(self, expr: Expr, frame: Frame) -> Symbol:
        sign, left = expr.name, self.value(expr.args[0], frame)
        if sign in ("&&", "||"):
            first = condition(left) if sign == "&&" else negation(condition(left))
            if first.true is not None:
                second = condition(self.value(expr.args[1], frame))
                second = second if sign == "&&" else negation(second)
                first = Split(meet(first.true, second.true), join(first.false, meet(first.true, second.false)))
            return first if sign == "&&" else negation(first)
        right = self.value(expr.args[1], frame)
        if sign in NEGATED:
            for rank, other, written in ((left, right, expr.args[1]), (right, left, expr.args[0])):
                if isinstance(rank, Rank) and not isinstance(other, int | Rank) and _LIMIT_NAME.search(written.key):
                    self.tests.doubt_all([rank])
            return self.tests.compare(sign, left, right, frame.site)
        apply = _ARITHMETIC.get(sign)
        if apply and isinstance(right, int):
            if isinstance(left, Rank):
                return Rank(left.name, tuple([apply(number, right) for number in left.of]))
            if isinstance(left, int) and abs(left) < 1 << 64:
                return apply(left, right)
        return None

    def _choice(self, expr: Expr, frame: Frame) -> Symbol:
        test = condition(self.value(expr.args[0], frame))
        if test.true is None or test.false is None:
            return self.value(expr.args[2 if test.true is None else 1], frame)
        first, second = self.value(expr.args[1], frame), self.value(expr.args[2], frame)
        self.tests.lose((first, second))
        return either([(first, test.true), (second, test.false)])

    def _assign(self, expr: Expr, frame: Frame) -> Symbol:
        target = expr.args[0]
        value = self.value(expr.args[-1], frame) if len(expr.args) == 2 else 1
        self.tests.lose([value] if isinstance(value, Tensor) else [])
        if expr.name != "=":
            old = self.value(target, frame)
            apply = _ARITHMETIC.get(expr.name[0])
            value = apply(old, value) if apply and isinstance(old, int) and isinstance(value, int) else None
        if path := self.path(target, frame):
            # A member set to a literal is a default, which code that is not followed may change.
            default = "." in path and expr.args[-1].kind in ("number", "bool", "null")
            copied = target.kind == "unary" and isinstance(value, Shape)  # an output that is being set
            self.keep(path, None if default or copied else value, path.rpartition(".")[2].rpartition(":")[2])
        elif target.kind == "index" and target.receiver:
            path = self.path(target.receiver, frame)
            if path and isinstance(self.store.get(path), Items):
                self.store[path] = None
        return value


def either(outcomes: list[tuple[Symbol, Domain]]) -> Symbol:
    """One value for several, each of which comes about on its own inputs."""
    first = outcomes[0][0]
    if all(value == first for value, _ in outcomes[1:]) and not isinstance(first, Split) and first is not None:
        return first
    given = [value for value, domain in outcomes if not _absent(domain)]
    if len(given) == 1 and isinstance(given[0], Tensor | Shape | Rank | Dtype):
        return given[0]
    if sources := [value for value, _ in outcomes if isinstance(value, Dtype | Promoted)]:
        return Promoted(frozenset(name for name, _ in variables_in(sources)))
    if any(isinstance(value, Tensor | Shape | Rank | Items | str) for value, _ in outcomes):
        return None
    true = false = None
    for value, domain in outcomes:
        split = condition(value)
        true, false = join(true, meet(domain, split.true)), join(false, meet(domain, split.false))
    return Split(true, false)


def _absent(domain: Domain) -> bool:
    return any(not values and not tests for values, tests in domain.values())
