"""How soon a /lgtm is answered at 50 calls a minute while catch-up and sweeps run, by the rate of events."""

from __future__ import annotations

import argparse
import logging
import math
import tempfile
from collections.abc import Sequence
from pathlib import Path

from scripts.simulation.community import Community


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[math.ceil(share * len(values)) - 1] if values else math.nan


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.simulation", description=__doc__)
    parser.add_argument("rates", nargs="*", type=float, default=[1, 3, 4, 5, 6], help="events a minute")
    parser.add_argument("--repos", type=int, default=90)
    parser.add_argument("--pulls", type=int, default=1500)
    parser.add_argument("--hours", type=int, default=12)
    parser.add_argument("--seed", type=int, default=1)
    asked = parser.parse_args()
    logging.disable(logging.WARNING)
    print(
        "| events a minute | votes | median | p95 | lost votes, median repair | calls a minute | background | backlog |"
    )
    print("|---" * 8 + "|")
    for rate in asked.rates:
        with tempfile.TemporaryDirectory(prefix="opbot-simulation-") as folder:
            outcome = Community(Path(folder), asked.repos, asked.pulls, asked.seed).run(rate, asked.hours * 60)
        minutes, lanes = asked.hours * 60, outcome.calls_by_lane
        cells = (
            f"{rate:g}",
            len(outcome.answers),
            f"{percentile(outcome.answers, 0.5):.1f} s",
            f"{percentile(outcome.answers, 0.95):.1f} s",
            f"{len(outcome.repairs)}, {percentile(outcome.repairs, 0.5) / 60:.0f} min",
            f"{lanes.total() / minutes:.1f}",
            f"{(lanes.total() - lanes['commands'] - lanes['events']) / minutes:.1f}",
            outcome.backlog,
        )
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
