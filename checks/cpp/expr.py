"""A small form for expressions, in which two spellings of one expression are equal.

Parentheses, casts, `this->`, `likely()` and the difference between `.` and `->` are dropped.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Literal

Kind = Literal[
    "name",  # name is the last part; scope holds the rest, as in "ge::"
    "number",  # name is the value in decimal
    "string",  # name is the text between the quotes, escapes as written, adjacent literals joined
    "bool",
    "null",
    "call",  # name(args), or receiver.name(args); template arguments are in `template`
    "member",  # receiver.name
    "index",  # receiver[args[0]]
    "unary",  # name is the operator
    "binary",
    "assign",  # name is "=", "+=", "++", ...
    "ternary",
    "list",  # {args}
    "other",  # name is the text
]

NEGATED = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
MIRRORED = {"==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}


class Expr:
    """Equal when `key` is. `start` and `end` are offsets in the file that it was read from."""

    __slots__ = ("args", "cast", "end", "key", "kind", "name", "receiver", "scope", "start", "template")

    def __init__(
        self,
        kind: Kind,
        name: str,
        args: tuple[Expr, ...] = (),
        receiver: Expr | None = None,
        start: int = 0,
        end: int = 0,
        scope: str = "",
        template: str = "",
    ) -> None:
        self.kind = kind
        self.name = name
        self.args = args
        self.receiver = receiver
        self.start = start
        self.end = end
        self.scope = scope
        self.template = template
        self.cast = ""  # the type of the outermost cast that was dropped
        self.key: str = self._spell()

    def _spell(self) -> str:
        kind, name, args = self.kind, self.name, self.args
        if kind == "name":
            return self.scope + name + self.template
        if kind == "binary" or (kind == "assign" and len(args) == 2):
            return f"({args[0].key} {name} {args[1].key})"
        owner = f"{self.receiver.key}." if self.receiver else self.scope
        if kind == "call":
            return f"{owner}{name}{self.template}({', '.join([arg.key for arg in args])})"
        if kind == "member":
            return owner + name
        if kind == "string":
            return f'"{name}"'
        if kind == "index":
            return f"{owner[:-1]}[{', '.join([arg.key for arg in args])}]"
        if kind in ("unary", "assign"):
            return f"({name}{args[0].key})"
        if kind == "ternary":
            return f"({args[0].key} ? {args[1].key} : {args[2].key})"
        if kind == "list":
            return f"{{{', '.join([arg.key for arg in args])}}}"
        return name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Expr) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return self.key

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.receiver, *self.args) if self.receiver else self.args

    @property
    def integer(self) -> int | None:
        """The value of an integer literal."""
        return int(self.name) if self.kind == "number" and self.name.lstrip("-").isdigit() else None

    @property
    def is_comparison(self) -> bool:
        return self.kind == "binary" and self.name in NEGATED

    def walk(self) -> Iterator[Expr]:
        """This expression and all inside it, in source order."""
        stack = [self]
        while stack:
            expr = stack.pop()
            yield expr
            stack.extend(expr.args[::-1])
            if expr.receiver:
                stack.append(expr.receiver)

    def names(self) -> set[str]:
        """The variables and constants that it mentions."""
        return {expr.name for expr in self.walk() if expr.kind == "name"}

    def split(self, operator: str) -> list[Expr]:
        """The operands of a chain of one operator: `split("||")` of `a || b || c` gives three."""
        if self.kind == "binary" and self.name == operator:
            return self.args[0].split(operator) + self.args[1].split(operator)
        return [self]

    def atoms(self) -> list[Expr]:
        """The tests that `&&` and `||` join."""
        if self.kind == "binary" and self.name in ("&&", "||"):
            return self.args[0].atoms() + self.args[1].atoms()
        return [self]

    def substitute(self, values: Mapping[str, Expr]) -> Expr:
        """A copy with each name in `values` replaced."""
        if self.kind == "name":
            return values.get(self.key, self)
        if not self.args and not self.receiver:
            return self
        args = tuple([arg.substitute(values) for arg in self.args])
        receiver = self.receiver.substitute(values) if self.receiver else None
        return Expr(self.kind, self.name, args, receiver, self.start, self.end, self.scope, self.template)


def negate(expr: Expr) -> Expr:
    """The opposite condition, with the negation pushed inwards: `a < b && c` gives `a >= b || !c`."""
    if expr.kind == "unary" and expr.name == "!":
        return simplify(expr.args[0])
    if expr.is_comparison:
        return simplify(Expr("binary", NEGATED[expr.name], expr.args, None, expr.start, expr.end))
    if expr.kind == "binary" and expr.name in ("&&", "||"):
        operands = (negate(expr.args[0]), negate(expr.args[1]))
        return Expr("binary", "||" if expr.name == "&&" else "&&", operands, None, expr.start, expr.end)
    if expr.kind == "bool":
        return Expr("bool", "false" if expr.name == "true" else "true", (), None, expr.start, expr.end)
    return Expr("unary", "!", (expr,), None, expr.start, expr.end)


def simplify(expr: Expr) -> Expr:
    """The same condition with `!` only on single tests, and without `== true` or `== false`."""
    if expr.kind == "unary" and expr.name == "!":
        return negate(expr.args[0])
    if expr.kind != "binary":
        return expr
    left, right = expr.args
    if expr.name in ("&&", "||"):
        return Expr("binary", expr.name, (simplify(left), simplify(right)), None, expr.start, expr.end)
    if expr.name in ("==", "!="):
        for flag, other in ((right, left), (left, right)):
            if flag.kind == "bool":
                return simplify(other) if (flag.name == "true") == (expr.name == "==") else negate(other)
    return expr
