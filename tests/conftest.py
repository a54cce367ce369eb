"""Forges for the tests. Each is started when first used, once for each pytest process."""

import os

import pytest

from scripts.gitea_server import GiteaMissing, GiteaServer
from tests.support.gitea import GiteaSite


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A real Gitea."""
    try:
        server = GiteaServer(tmp_path_factory.mktemp("gitea"))
    except GiteaMissing as missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs Gitea: {missing}")
    with server:
        yield GiteaSite(server)


def pytest_terminal_summary(terminalreporter):
    """A test that was left out is named, so that a green run is not taken for a whole one."""
    for report in terminalreporter.stats.get("skipped", []):
        reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longrepr
        terminalreporter.line(f"LEFT OUT {report.nodeid}: {str(reason).removeprefix('Skipped: ')}", yellow=True)
