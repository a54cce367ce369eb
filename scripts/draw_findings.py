"""Draws findings at random from scans of clones, with their source, for a reader to judge a rule's precision.

python -m scripts.draw_findings CLONE... --rule doc-rank --seed 1 > sheet.md
"""

from __future__ import annotations

import argparse
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from bot.cli.reporting import cache_folder
from bot.domain.reviewing import bundled_profile
from checks.engine.cache import Cache
from checks.engine.scan import scan
from checks.findings import Finding
from checks.options import Options
from checks.registry import rule_ids
from checks.source.encoding import normalise
from checks.source.repository import Repository

Found = tuple[Path, Finding]


def draw(found: Sequence[Found], size: int, seed: int) -> list[Found]:
    ordered = sorted(found, key=lambda pair: (pair[0].name, pair[1].fingerprint))
    return random.Random(seed).sample(ordered, min(size, len(ordered)))


def sheet_entry(number: int, clone: Path, finding: Finding, margin: int) -> Iterator[str]:
    yield f"\n### {finding.rule} {number}: {clone.name} {finding.id}\n\n{finding.message}"
    places = [(finding.path, finding.line, finding.end_line, "the finding")]
    places += [(related.path, related.line, related.line, related.message) for related in finding.related]
    with Repository(clone) as repository:
        for path, first, last, label in places:
            lines = (normalise(repository.read("HEAD", path) or b"") or b"").decode().split("\n")
            yield f"\n{path}:{first} ({label})\n````"
            for line in range(max(1, first - margin), min(len(lines), last + margin // 2 + 1)):
                yield f"{'>' if first <= line <= last else ' '}{line:5} {lines[line - 1][:300]}"
            yield "````"
    if finding.suggestion is not None:
        yield f"\nSuggested:\n````\n{finding.suggestion}\n````"


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", nargs="+", type=lambda path: Path(path).resolve())
    parser.add_argument("--rule", action="append", choices=rule_ids(), metavar="ID", help="by default every rule")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--size", type=int, default=30, help="findings a rule")
    parser.add_argument("--margin", type=int, default=8, help="lines shown above each place")
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args(argv)
    options = Options(bundled_profile(), only=tuple(arguments.rule or rule_ids()))
    found: list[Found] = []
    print(f"# Draw with seed {arguments.seed}\n")
    for clone in arguments.clones:
        with Repository(clone) as repository:
            result = scan(repository, "HEAD", options, jobs=arguments.jobs, cache=Cache(cache_folder()))
            print(f"- {clone.name} at {repository.head().commit}")
        found += [(clone, finding) for finding in result.findings]
    for rule_id in options.only:
        of_rule = [pair for pair in found if pair[1].rule == rule_id]
        drawn = draw(of_rule, arguments.size, arguments.seed)
        print(f"\n## {rule_id}: {len(drawn)} of {len(of_rule)}")
        for number, (clone, finding) in enumerate(drawn, 1):
            print(*sheet_entry(number, clone, finding, arguments.margin), sep="\n")


if __name__ == "__main__":
    main()
