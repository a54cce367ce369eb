"""The contracts that an operator's code enforces: that of each API function, and that of the operator itself."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from checks.context import Context, Skip, fact
from checks.contract.calls import OUTPUT, Interpreter
from checks.contract.comparisons import Comparisons
from checks.contract.definition import Definition, definition
from checks.contract.model import NOTHING, TOP_RANK, Aspect, Contract, Limit, Place, Statement, Support, Values
from checks.contract.program import Program, program
from checks.contract.symbols import Domain, Dtype, Site, Slot, Symbol, Tensor, Test, Variable, condition
from checks.cpp.file import CppFile
from checks.cpp.function import Function

API_LAYERS = ("api",)
HOST_LAYERS = ("host", "graph")
_SHORT_LIST = 3
_REGISTERED = re.compile(rb"\.\s*(\w+)\s*\(\s*&?\s*(?:\w+::)*(\w+)")

Limits = dict[tuple[str, Aspect], dict[str, Limit]]


class Outcome(NamedTuple):
    """What one entry point lets through on one product."""

    passing: Domain
    tests: Comparisons


@fact
def api_function(context: Context, operator: str, name: str) -> Function | None:
    found = []
    for file in program(context, operator, API_LAYERS).files_with(name):
        try:
            found += file.functions_named(name)
        except Skip as skip:
            context.skip(skip.path, skip.reason)
    return found[0] if len(found) == 1 else None


@fact
def api_contract(context: Context, operator: str, name: str, products: tuple[str, ...]) -> Contract | None:
    """None where the operator holds no source for the function."""
    function = api_function(context, operator, name)
    if function is None:
        return None
    code = program(context, operator, API_LAYERS)
    arguments: list[Symbol] = [
        Tensor(one.name)
        if "Tensor" in one.type or "Scalar" in one.type
        else Dtype(one.name)
        if "DataType" in one.type
        else None
        for one in function.parameters
    ]
    outcomes, refusals = _outcomes(function, arguments, products, lambda product: Interpreter(code, product))
    limits = _limits({product: [outcome] for product, outcome in outcomes.items()}, None)
    place = Place(function.file.path, function.line, function.file.line(function.start))
    unchecked = {
        one.name: place
        for one in arguments
        if isinstance(one, Dtype | Tensor)
        and outcomes
        and all(_is_free((one.name, "dtype"), outcome) for outcome in outcomes.values())
    }
    # Where it refuses everywhere, it has been misread.
    support = {product: Support(False, _place(site)) for product, site in refusals.items()} if outcomes else {}
    return Contract(name, support, limits, unchecked)


def _is_free(variable: Variable, outcome: Outcome) -> bool:
    passing, tests = outcome
    narrowed = variable in passing and passing[variable][0] != tests.universe(variable[1])
    unseen = tests.blind or tests.cut_short or variable[0] in tests.handled
    return not (unseen or narrowed or tests.doubts.get(variable) or any(variable in pair for pair in tests.links))


@fact
def operator_contract(context: Context, operator: str, products: tuple[str, ...]) -> Contract | None:
    """Shape inference speaks for every product; tiling and the definition only for those that it registers."""
    defined = definition(context, operator)
    if defined is None:
        return None
    code = program(context, operator, HOST_LAYERS)
    outcomes: dict[str, list[Outcome]] = {product: [] for product in products}
    entries = list(_entries(code, defined.name))
    for tiling in (False, True):
        rivals = [(file, function) for is_tiling, file, function in entries if is_tiling == tiling]
        for file, function in rivals:
            served = tuple(
                product
                for product in products
                if (not tiling or product in defined.products)
                and [other for other, _ in rivals if code.built_for(other.path, product)] == [file]
            )
            for product, outcome in _outcomes(function, [None], served, _host(code, defined, tiling))[0].items():
                outcomes[product].append(outcome)
    support = {product: Support(True, place) for product, place in defined.products.items()}
    return Contract(defined.name, support, _limits(outcomes, defined))


def _host(code: Program, defined: Definition, tiling: bool) -> Callable[[str], Interpreter]:
    return lambda product: Interpreter(code, product, defined, outputs=tiling)


def _entries(code: Program, name: str) -> Iterator[tuple[bool, CppFile, Function]]:
    idioms = code.idioms
    for file in code.files_with(name):
        if not idioms.entry.search(file.source.data):
            continue
        for operator, chain in idioms.entry.findall(file.source.code):
            for method, target in _REGISTERED.findall(chain) if operator.decode() == name else ():
                tiling = method.decode() in idioms.tiling_entries
                if tiling or method.decode() in idioms.shape_entries:
                    found = code.functions(target.decode(), file)
                    if len(found) == 1:
                        yield tiling, file, found[0]


def _outcomes(
    function: Function, arguments: list[Symbol], products: tuple[str, ...], start: Callable[[str], Interpreter]
) -> tuple[dict[str, Outcome], dict[str, Site]]:
    """The outcome on each product, or the check that fails there whatever the input.

    One run serves all the products that the code did not tell apart.
    """
    refusals: dict[str, Site] = {}
    outcomes: dict[str, Outcome] = {}
    settled: set[str] = set()
    for product in products:
        if product not in settled:
            interpreter = start(product)
            status = interpreter.run(function, arguments, [None] * len(arguments), Slot("this"))
            alike = interpreter.tests.alike.intersection(products)
            settled |= alike
            if (passing := condition(status).false) is not None:
                outcomes.update(dict.fromkeys(alike, Outcome(passing, interpreter.tests)))
            elif interpreter.refusal:
                refusals.update(dict.fromkeys(alike, interpreter.refusal))
    return outcomes, refusals


def _place(site: Site) -> Place:
    return Place(site.file.path, site.file.line(site.start), site.file.line(site.end - 1))


def _limits(outcomes: dict[str, list[Outcome]], defined: Definition | None) -> Limits:
    limits: Limits = {}
    for product, found in sorted(outcomes.items()):
        stated: dict[Variable, list[Statement]] = {}
        for (name, output), by_product in defined.dtypes.items() if defined else ():
            if product in by_product:
                stated[OUTPUT + name if output else name, "dtype"] = [by_product[product]]
        registered = set(stated)
        for outcome in found:
            for variable, (values, tests) in outcome.passing.items():
                if values and values != outcome.tests.universe(variable[1]):
                    stated.setdefault(variable, []).extend(_statements(values, tests))
        allowed = {
            variable: frozenset.intersection(*(statement.values for statement in statements))
            for variable, statements in stated.items()
        }
        for variable, values in allowed.items():
            name, aspect = variable
            if values and (not name.startswith(OUTPUT) or (name[1:], aspect) not in allowed):
                certain = _certain(variable, allowed, found, variable in registered)
                limit = Limit(values, certain, values, tuple(stated[variable]))
                limits.setdefault((name.removeprefix(OUTPUT), aspect), {})[product] = limit
    return limits


def _statements(values: Values, tests: tuple[Test, ...]) -> list[Statement]:
    """The checks that make up a limit, each with all that it lets through."""
    by_site: dict[tuple[str, int], list[Test]] = {}
    for test in tests:
        by_site.setdefault((test.site.file.path, test.site.start), []).append(test)
    statements = []
    for together in by_site.values():
        passed = values | frozenset.intersection(*(test.values for test in together))
        origin = next((Place(*test.origin, test.origin.line) for test in reversed(together) if test.origin), None)
        statements.append(Statement(passed, _place(together[0].site), origin=origin))
    statements.sort(key=lambda statement: len(statement.values))
    if frozenset.intersection(*(statement.values for statement in statements)) != values:
        statements.append(Statement(values, statements[0].place))
    return statements


def _certain(variable: Variable, allowed: dict[Variable, Values], outcomes: list[Outcome], registered: bool) -> Values:
    """The values that the code names as good, and that nothing else in it may turn away.

    Dtypes `registered` in a definition have a kernel, so it takes a check on those very dtypes to cast doubt on them.
    """
    values = allowed[variable]
    if variable[1] == "rank":
        # A bound alone speaks for its own value: "at most 8" does not set out to accept a scalar.
        if TOP_RANK in values:
            values = frozenset({min(values, key=int)})
        elif 0 in values and len(values) > 2:
            values = frozenset({max(values, key=int)})
        values -= {0}  # a scalar often passes as a vector of one
    elif outcomes and len(values) > len(outcomes[0].tests.universe("dtype")) - 8:
        return NOTHING  # a few dtypes are turned away, and the rest are not vouched for
    linked, links = {variable}, [pair for outcome in outcomes for pair in outcome.tests.links]
    while grown := {one for pair in links if not linked.isdisjoint(pair) for one in pair} - linked:
        linked |= grown
    for other in linked:
        values &= allowed.get(other, values)
        for outcome in outcomes:
            doubted = outcome.tests.doubts.get(other, NOTHING)
            # A vague doubt does not outweigh a kernel, nor reach across to a parameter with a short list of its own.
            vague = doubted == outcome.tests.universe(variable[1])
            if not (vague and (registered or (other != variable and len(allowed[variable]) <= _SHORT_LIST))):
                values -= doubted
    return NOTHING if not registered and any(outcome.tests.blind for outcome in outcomes) else values
