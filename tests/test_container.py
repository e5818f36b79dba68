"""What the tests ask of Docker, recorded by a stand-in so that this runs where Docker does not."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.servers.neo4j import IMAGE, ContainerServer


class Engine(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0].removeprefix("/v1.45")
        self.server.requests[self.command, path] = json.loads(body or "null")
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b'{"ApiVersion": "1.45", "Id": "made"}')

    do_POST = do_DELETE = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.fixture
def requests(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Engine) as engine:
        engine.requests = {}
        monkeypatch.setenv("DOCKER_HOST", f"tcp://127.0.0.1:{engine.server_port}")
        for name in ("DOCKER_TLS_VERIFY", "DOCKER_CERT_PATH"):
            monkeypatch.delenv(name, raising=False)
        threading.Thread(target=engine.serve_forever, args=(0.01,)).start()
        yield engine.requests
        engine.shutdown()


def test_the_container_listens_on_loopback_and_is_removed(requests):
    server = ContainerServer()
    server._launch()
    server.close()
    created = requests["POST", "/containers/create"]
    assert created["Image"] == IMAGE
    assert created["HostConfig"]["PortBindings"] == {
        "7687/tcp": [{"HostIp": "127.0.0.1", "HostPort": str(server.bolt_port)}],
        "7474/tcp": [{"HostIp": "127.0.0.1", "HostPort": str(server.http_port)}],
    }
    assert "NEO4J_dbms_usage__report_enabled=false" in created["Env"]
    assert {("POST", "/containers/made/start"), ("DELETE", "/containers/made")} <= set(requests)
