"""Check macros, read from their definitions: the profile's, and those that a file or its headers make."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from checks.cpp import masking
from checks.cpp.expr import Expr
from checks.cpp.lazy import lazy_pattern
from checks.cpp.syntax import Syntax, parse_expression

_SIGNATURE = lazy_pattern(r"\s*\w+\(([^)]*)\)(.*)", re.DOTALL)
_RETURN = lazy_pattern(r"\breturn\b([^;]*)")
_STRINGIFIED = lazy_pattern(r"#+\s*")


class CheckMacro(NamedTuple):
    """A macro that comes down to `if (condition) { action }`."""

    parameters: tuple[str, ...]
    condition: Expr  # in terms of the parameters
    action: frozenset[int]  # the arguments that are evaluated only when the condition holds
    returns: Expr | None  # what the macro itself returns, in terms of the parameters
    leaves: bool  # whether the macro itself returns

    def in_action(self, argument: int) -> bool:
        return min(argument, len(self.parameters) - 1) in self.action


@lru_cache(maxsize=1024)
def read_check_macro(definition: str) -> CheckMacro | None:
    """The macro for the text after `#define`, or None if it is anything but one test."""
    match = _SIGNATURE.fullmatch(definition.replace("\\\n", "\n"))
    if match is None or "if" not in match[2]:
        return None
    parameters = tuple(name.strip().replace("...", "__VA_ARGS__") for name in match[1].split(","))
    source = ("{" + _STRINGIFIED.sub("", match[2]) + "\n;}").encode()
    syntax = Syntax(source, masking.blank_literals(source))
    test = None if syntax.root.has_error else _only_statement(syntax.root)
    if test is None or test.type != "if_statement" or test.child_by_field_name("alternative"):
        return None
    condition, body = syntax.expr(test.children[-2]), syntax.masked[test.children[-1].start_byte : test.end_byte]
    used = set(re.findall(r"\w+", body.decode(errors="replace"))) - condition.names()
    returned = _RETURN.search(body.decode(errors="replace"))
    return CheckMacro(
        parameters,
        condition,
        frozenset(at for at, name in enumerate(parameters) if name in used),
        parse_expression(returned[1]) if returned else None,
        returned is not None,
    )


def _only_statement(node: Node) -> Node | None:
    while node.type in ("translation_unit", "compound_statement", "do_statement"):
        inner = [child for child in node.named_children if child.end_byte - child.start_byte > 1]
        if len(inner) != (2 if node.type == "do_statement" else 1):
            return None
        node = inner[0]
    return node
