"""python -m scripts.spec_check FORGE --spec PATH... --samples FOLDER...

Runs the adapter's tests against its stand-in, and holds all that passed between them against the specs.
"""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import graphql
import pytest

from scripts.spec_check import samples
from scripts.spec_check.departures import KNOWN
from scripts.spec_check.spec import Exchange, Spec

_TESTS = Path(__file__).resolve().parents[2] / "tests" / "bot" / "forge"


class Recorder:
    """A pytest plug-in that keeps hold of the stand-in."""

    def __init__(self, forge: str) -> None:
        self._forge = forge
        self.server: Any = None

    def pytest_runtest_call(self, item: Any) -> None:
        if "standin" in item.funcargs:
            self.server = item.funcargs["standin"](self._forge).server

    def exchanges(self) -> list[Exchange]:
        return [
            Exchange(call.method, call.path, call.query, call.body, call.form, call.answer.status, call.answer.data)
            for call in self.server.calls
            if call.answer
        ]


class Tally:
    def __init__(self, forge: str) -> None:
        self._known = KNOWN[forge]
        self.counts: dict[str, Counter[str]] = defaultdict(Counter)
        self.reasons: set[str] = set()
        self.faults: set[str] = set()

    def add(self, kind: str, where: str, faults: Iterable[str]) -> None:
        verdict = "agree"
        for text in sorted(f"{where}: {fault}" for fault in faults):
            if reason := next((why for pattern, why in self._known.items() if re.search(pattern, text)), None):
                self.reasons.add(reason)
                verdict = "known departure" if verdict == "agree" else verdict
            else:
                self.faults.add(text)
                verdict = "wrong"
        self.counts[kind][verdict] += 1


def check_exchanges(tally: Tally, exchanges: Sequence[Exchange], specs: Sequence[Spec], schema: Path | None) -> None:
    """With several specs, a fault is what all that have the operation agree on."""
    types = graphql.build_schema(schema.read_text(encoding="utf-8"), assume_valid=True) if schema else None
    for exchange in exchanges:
        where = f"{exchange.method} {re.sub(r'/acme(/ops-[0-9a-f]+)?', '', exchange.path)}"
        where = re.sub(r"/(\d+|I[0-9A-Z]+|[0-9a-f]{40})\b", "/N", where)
        if exchange.path == "/graphql" and types:
            query = graphql.parse(exchange.body["query"])
            tally.add("requests", where, [error.message for error in graphql.validate(types, query)])
            played = graphql.execute_sync(
                types, query, exchange.reply["data"], None, exchange.body["variables"], None, _by_alias
            )
            tally.add("replies", where, [] if played.data == exchange.reply["data"] else [f"{played.errors}"])
            continue
        found = [(spec, each) for spec in specs if (each := spec.operation(exchange.method, exchange.path))]
        if not found:
            tally.add("requests", where, ["there is no such operation"])
            continue
        tally.add("requests", where, _common(spec.request_faults(each, exchange) for spec, each in found))
        tally.add("replies", where, _common(spec.reply_faults(each, exchange) for spec, each in found))


def _by_alias(parent: dict[str, Any], info: Any, **_: object) -> Any:
    return parent.get(str(info.path.key))


def _common(by_spec: Iterable[Iterable[str]]) -> set[str]:
    """Of the faults under the spec that has the fewest, those whose field no other spec accepts."""
    lists = sorted((set(faults) for faults in by_spec), key=len)

    def touches(fault: str, others: set[str]) -> bool:
        return any(fault.split()[0].startswith(other.split()[0]) for other in others)

    return {fault for fault in lists[0] if all(touches(fault, others) for others in lists[1:])}


def check_samples(tally: Tally, forge: str, folders: Sequence[Path], specs: Sequence[Spec], sent: Any) -> None:
    seen: dict[str, set[str]] = defaultdict(set)
    for file in sorted(file for folder in folders for file in folder.rglob("*.json")):
        payload = json.loads(file.read_text(encoding="utf-8"))
        if event := samples.webhook_name(forge, file, payload):
            seen[event].update(samples.field_paths(payload))
            tally.add("sample webhooks", file.name, _attempt(partial(samples.read_webhook, forge, event, payload)))
        for path, (_, stems) in samples.READS.items():
            if file.stem in stems:
                tally.add("sample replies", file.name, _attempt(partial(samples.read_reply, forge, path, payload)))
    for path in samples.READS:
        for example in (example for spec in specs for example in spec.examples(path)):
            tally.add(
                "sample replies", f"example of {path}", _attempt(partial(samples.read_reply, forge, path, example))
            )
    for headers, body in sent:
        payload = json.loads(body)
        event = payload.get("object_kind") or next(headers[name] for name in headers if name.endswith("-Event"))
        unseen = set(samples.field_paths(payload)) - seen[event]
        tally.add("stand-in webhooks", event, [f"{path} is in no sample" for path in unseen])


def _attempt(read: Callable[[], object]) -> Iterator[str]:
    try:
        read()
    except Exception as error:
        yield f"{type(error).__name__}: {error}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("forge", choices=sorted(KNOWN))
    parser.add_argument("--spec", type=Path, nargs="+", required=True, help="OpenAPI files, or a folder of pages")
    parser.add_argument("--samples", type=Path, nargs="+", required=True, help="folders of recorded JSON")
    parser.add_argument("--graphql", type=Path, help="GitHub's schema.graphql")
    given = parser.parse_args()
    if missing := [path for path in (*given.spec, *given.samples) if not path.exists()]:
        parser.error(f"{missing[0]} does not exist")
    specs, recorder, tally = [Spec(path) for path in given.spec], Recorder(given.forge), Tally(given.forge)
    tests = [str(_TESTS / "test_contract.py"), str(_TESTS / "test_particulars.py")]
    if pytest.main(["-q", "-k", given.forge, *tests], plugins=[recorder]):
        return 2
    check_exchanges(tally, recorder.exchanges(), specs, given.graphql)
    check_samples(tally, given.forge, given.samples, specs, recorder.server.deliveries)
    for kind, counts in tally.counts.items():
        print(
            f"{kind}: {counts.total()} ({', '.join(f'{count} {verdict}' for verdict, count in sorted(counts.items()))})"
        )
    print(*(f"known: {reason}" for reason in sorted(tally.reasons)), sep="\n")
    print(*(f"WRONG: {fault}" for fault in sorted(tally.faults)), sep="\n")
    return 1 if tally.faults else 0


if __name__ == "__main__":
    sys.exit(main())
