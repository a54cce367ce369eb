"""Drives pull requests through a real Gitea behind a faulty proxy, kills the bot at random, and checks the outcome."""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from scripts.drill.run import Plan, run
from scripts.fault_proxy import Fault
from scripts.gitea_server import GiteaServer
from scripts.postgres_server import PostgresServer
from tests.support.gitea import GiteaSite


def _mistreated(counts: Counter[Fault]) -> str:
    kinds = ", ".join(f"{count} {fault}" for fault, count in sorted(counts.items()) if fault != "none")
    return f"{counts.total() - counts['none']} of {counts.total()} ({kinds})"


def main() -> int:
    usual = Plan()
    parser = argparse.ArgumentParser(prog="python -m scripts.drill", description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="a server and three workers, in place of SQLite")
    parser.add_argument("--pulls", type=int, default=usual.pulls)
    parser.add_argument("--kills", type=int, default=usual.kills, help="at least this many")
    parser.add_argument("--seed", type=int, default=usual.seed)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the logs and data")
    asked = parser.parse_args()
    with ExitStack() as stack:
        folder = asked.keep or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="opbot-drill-")))
        site = GiteaSite(stack.enter_context(GiteaServer(folder / "gitea")))
        database = stack.enter_context(PostgresServer()).new_database() if asked.postgres else None
        report = run(site, folder / "bot", Plan(asked.pulls, asked.kills, asked.seed), database)
    print(f"pull requests      {asked.pulls}, of which {report.merged} merged")
    print(f"kill -9            {report.kills}")
    print(f"faulty requests    {_mistreated(report.calls)}")
    print(f"faulty webhooks    {_mistreated(report.webhooks)}")
    print(f"votes given again  {report.votes_given_again}")
    print(f"seconds            {report.seconds:.0f}, of which {report.seconds_to_settle:.0f} after the last fault")
    print(f"wrong in the end   {len(report.faults)}", *report.faults, sep="\n")
    return 1 if report.faults else 0


if __name__ == "__main__":
    sys.exit(main())
