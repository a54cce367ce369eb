import pytest

from bot.store.store import Store


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/opbot.db"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def store(request, tmp_path_factory):
    """Shared, so each test keeps to names of its own."""
    sqlite = f"sqlite:///{tmp_path_factory.mktemp('store')}/opbot.db"
    opened = Store.open(sqlite if request.param == "sqlite" else request.getfixturevalue("postgres").new_database())
    yield opened
    opened.close()
