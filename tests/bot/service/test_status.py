import pytest
import requests

from tests.support.status import HOSTILE, browser_page, busy_store, served

TOKEN = "open-sesame"
PATHS = ("/", "/pull?key=acme/gears!7", "/reviewers", "/jobs", "/sweep", "/rules", "/audit")


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    store = busy_store(tmp_path_factory.mktemp("status"))
    yield store
    store.close()


@pytest.fixture(scope="module")
def url(store):
    with served(store, TOKEN) as address:
        yield address


def rows(page):
    return [" ".join(row.split()) for row in page.locator("tbody tr").all_inner_texts()]


def test_an_operator_finds_what_the_bot_is_doing(url):
    with browser_page(TOKEN) as page:

        def follow(name):
            with page.expect_navigation():
                page.get_by_role("link", name=name, exact=True).first.click()
            return page.inner_text("main")

        page.goto(url)
        assert page.locator("h2").all_inner_texts() == ["acme/cogs 1", "acme/gears 2"]
        assert "Waiting for /approve on net." in rows(page)[1]
        assert all(words in page.inner_text("main") for words in ("Dry run", "release of acme/cogs is stopped"))

        assert follow(HOSTILE).count(HOSTILE) == 3
        assert page.locator("img, script, a[href^=javascript]").count() == 0

        follow("Reviewers")
        assert [row[:8] for row in rows(page)] == ["owl 2 1 ", "wren 1 0"]
        assert "Waiting on owl" in follow("owl")
        assert len(rows(page)) == 2

        assert "Would have written\nadd the label lgtm" in follow("Check the inputs of Gear")
        assert rows(page)[-1].endswith("acme/gears!7 lgtm wren counts for net")

        follow("Jobs that keep failing: 1")
        assert rows(page)[0].startswith("reconcile acme/cogs!5 set aside 8 3 h ago")
        assert rows(page)[1].startswith("reconcile acme/gears!9 events running")

        follow("Next sweep")
        assert rows(page) == ["in 2 d acme/gears#3 close as stale"]
        follow("Rules")
        assert rows(page) == ["doc-rank 2 5 1"]
        assert "every requirement was met" in follow("Audit log")


@pytest.mark.parametrize("path", PATHS)
def test_every_page_needs_the_token_and_is_read_only(url, path):
    def status(authorization, method="GET"):
        return requests.request(method, url + path, headers={"Authorization": authorization}).status_code

    assert {status(wrong) for wrong in ("", "Bearer", "Bearer open", "Bearer é", "Basic é", "Basic Og==")} == {401}
    assert status(f"Bearer {TOKEN}") == 200
    assert status(f"Bearer {TOKEN}", "POST") == 405


def test_without_a_token_the_page_is_off(store):
    with served(store, "") as address:
        reply = requests.get(address, auth=("", ""))
    assert reply.status_code == 403
    assert "OPBOT_ADMIN_TOKEN" in reply.text


@pytest.mark.parametrize("key", ["", "nonsense", "acme/gears!404"])
def test_an_unknown_pull_request(url, key):
    assert requests.get(f"{url}/pull", {"key": key}, auth=("", TOKEN)).status_code == 404
