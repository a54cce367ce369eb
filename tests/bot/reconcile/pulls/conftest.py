import pytest

from bot.store.store import Store
from tests.support.outside import outside_service
from tests.support.stage import Commits, Stage

CONFIG = """\
maintainers: [lead]
modules:
  net: {paths: [net], approvers: [owl], reviewers: [wren]}
  docs: {paths: [docs], approvers: [lark], reviewers: [wren]}
"""
FILES = {"net/retry.py": "tries = 1\n" + "pass\n" * 9 + "wait = 1\n", "docs/intro.md": "Hello\n"}
CHANGE = {"net/retry.py": FILES["net/retry.py"].replace("tries = 1", "tries = 2")}


@pytest.fixture(scope="session")
def commits(tmp_path_factory):
    return Commits(tmp_path_factory.mktemp("commits"))


@pytest.fixture
def new_store(tmp_path):
    stores = []

    def opened():
        stores.append(Store.open(f"sqlite:///{tmp_path}/{len(stores)}.db"))
        return stores[-1]

    yield opened
    for store in stores:
        store.close()


@pytest.fixture
def open_pull(commits, new_store):
    """Finch's pull request, which changes net/retry.py, once the bot has seen it. `more` extends the config."""

    def opened(more="", change=CHANGE, *, config=CONFIG, files=FILES, settle=True, **options):
        stage = Stage(commits, new_store(), {**files, ".opbot.yaml": config + more}, change, **options)
        return stage.settle() if settle else stage

    return opened


@pytest.fixture
def service():
    with outside_service() as started:
        yield started
