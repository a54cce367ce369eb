import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from bot.forge.budget import Clock


class Listener(BaseHTTPRequestHandler):
    def record(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.received.append(({name.lower(): value for name, value in self.headers.items()}, body))
        self.send_response(202)
        self.end_headers()

    do_GET = do_POST = record

    def log_message(self, *_):
        pass


@pytest.fixture
def listener():
    """A server on loopback whose `received` holds the headers and body of each request."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Listener) as server:
        server.received, server.url = [], f"http://127.0.0.1:{server.server_port}/webhook"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


class SleeplessClock:
    def __init__(self):
        self.started, self.slept = time.time(), []
        self.clock = Clock(lambda: self.started + sum(self.slept), self.slept.append)


@pytest.fixture
def sleepless():
    return SleeplessClock()
