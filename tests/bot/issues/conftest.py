import pytest

from tests.support.issue_forge import IssueWorld

OWNERS = """\
maintainers: [lead]
modules:
  norm: {paths: [norm], approvers: [wren]}
  docs: {paths: ["*/*/README.md"], approvers: [cy]}
"""


@pytest.fixture
def make_world(tmp_path):
    """`issues` are more keys for that section, `more` more keys for the top level."""

    def make(issues="", more="", files=()):
        config = f"{OWNERS}issues: {{sweep: true, {issues}}}\n{more}"
        world = IssueWorld(tmp_path, {".opbot.yaml": config, **dict(files)})
        return world, world.forge

    return make
