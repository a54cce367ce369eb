"""Counts a sweep's calls to a real Gitea, as the backlog grows and as the issues with a timer label do."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from scripts.fault_proxy import Fault, FaultProxy, Request
from scripts.gitea_server import GiteaServer
from tests.support.gitea import GiteaSite
from tests.support.site import Repo

CONFIG = "maintainers: [lead]\nissues: {sweep: true}\n"
SIZES = ((200, 25), (200, 50), (2000, 50))  # open issues, and how many of them carry a timer label
# By day 15 every reminder is due, and so is a nudge on every other issue.
DAYS = {"nothing due": 1, "all due": 15}


def fill(site: GiteaSite, issues: int, labelled: int) -> Repo:
    repo = site.create_repo({".opbot.yaml": CONFIG}, members=["lead"])
    for number in range(issues):
        issue = repo.open_issue("reporter")
        if number % (issues // labelled) == 0:
            issue.add_label("lead", "wait-feedback")
    return repo


def count_calls(site: GiteaSite, repo: Repo, day: int) -> int:
    """Those of one sweep with an empty data folder."""
    paths: list[str] = []

    def note(request: Request) -> Fault:
        paths.append(request.path)
        return "none"

    with FaultProxy(site.url, note) as proxy, tempfile.TemporaryDirectory() as data:
        now = (datetime.now(UTC) + timedelta(day)).isoformat()
        flags = ["--forge", "gitea", "--url", proxy.url, "--data", data, "--now", now]
        command = [sys.executable, "-m", "bot", "sweep", repo.full_name, *flags]
        subprocess.run(command, env=os.environ | {"OPBOT_TOKEN": site.bot_token}, check=True, stdout=subprocess.DEVNULL)
    return sum(path.startswith("/api/") for path in paths)


def main() -> None:
    print(f"| open issues | with a timer label | {' | '.join(f'calls, {name}' for name in DAYS)} |")
    print("|---" * (2 + len(DAYS)) + "|", flush=True)
    with tempfile.TemporaryDirectory(prefix="opbot-bench-") as folder, GiteaServer(Path(folder)) as server:
        site = GiteaSite(server)
        for issues, labelled in SIZES:
            repo = fill(site, issues, labelled)
            counts = [count_calls(site, repo, day) for day in DAYS.values()]
            print(f"| {issues:,} | {labelled} | {' | '.join(map(str, counts))} |", flush=True)


if __name__ == "__main__":
    main()
