"""A stand-in for search services, for what a real local wiki cannot show: SearXNG, and failures."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

PAGE = 3


class StandIn(ThreadingHTTPServer):
    """Answers as SearXNG at /search, once the `script` of (status, headers, body) is used up."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.texts, self.script, self.requests = [], [], []
        self.closing = threading.Event()

    def answer(self, path, parameters):
        self.requests.append((path, parameters))
        if self.script:
            return self.script.pop(0)
        if path != "/search":
            return 404, {}, "Not found"
        phrase, page = parameters["q"].strip('"'), int(parameters["pageno"])
        results = [
            {"url": f"https://example.org/{number}", "content": text}
            for number, text in enumerate(self.texts)
            if f" {phrase} " in f" {text} "
        ]
        return 200, {}, {"results": results[(page - 1) * PAGE : page * PAGE]}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        self.server.headers = self.headers
        answer = self.server.answer(url.path, dict(parse_qsl(url.query)))
        if answer == "silence":
            self.server.closing.wait()
            return
        status, headers, body = answer
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode() if isinstance(body, str) else json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def stand_in():
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.closing.set()
        server.shutdown()
