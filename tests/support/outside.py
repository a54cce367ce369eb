"""Stands in for a CLA service or a pipeline."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


@contextmanager
def outside_service():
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
