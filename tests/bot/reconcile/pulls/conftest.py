import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from bot.store.store import Store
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
    """An HTTP service on loopback that records its requests. Set `answer` to a function of the path."""
    state = SimpleNamespace(requests=[], answer=lambda path: (200, {}))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests.append((self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"] or 0))))
            status, body = state.answer(self.path)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        state.url = f"http://127.0.0.1:{server.server_port}/service"
        yield state
        server.shutdown()
