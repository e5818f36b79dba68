"""A real, throwaway Neo4j on loopback: a container, or else the server's own jars from Maven.

`python -m tests.servers.neo4j` starts one and prints how to reach it. Set SEMKIN_TEST_NEO4J=java
to use the jars without looking for Docker.
"""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from abc import ABC, abstractmethod
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from filelock import FileLock
from neo4j import GraphDatabase
from neo4j.exceptions import DriverError, TransientError
from platformdirs import user_cache_path

VERSION = "5.26.30"
IMAGE = f"neo4j:{VERSION}-community"
BROWSER = "org.neo4j.client:neo4j-browser:5.24.0"
POM = f"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>semkin</groupId><artifactId>test-server</artifactId><version>1</version>
  <dependencies><dependency>
    <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{VERSION}</version>
  </dependency></dependencies>
</project>"""
JAVA_OPTIONS = [
    "-Xmx2g",
    "-XX:+UseParallelGC",
    *(
        f"--add-opens=java.base/{name}=ALL-UNNAMED"
        for name in ("java.nio", "java.io", "sun.nio.ch")
    ),
]
# Taken now, since tests move the user's folders.
JARS = user_cache_path("semkin-tests") / f"neo4j-{VERSION}"
START_SECONDS = 180


class NoServerError(Exception):
    """This machine has no way to run Neo4j."""


class Server(ABC):
    """Keeps its ports, password and data from `start` to `close`, through any stop or kill."""

    username = "neo4j"

    def __init__(self):
        self.password = secrets.token_hex(12)
        self.bolt_port, self.http_port = free_ports(2)
        self.url = f"bolt://127.0.0.1:{self.bolt_port}"
        self.http_url = f"http://127.0.0.1:{self.http_port}"
        self.settings = {
            "server.default_advertised_address": "127.0.0.1",
            "server.bolt.advertised_address": f"127.0.0.1:{self.bolt_port}",
            "server.http.advertised_address": f"127.0.0.1:{self.http_port}",
            "dbms.usage_report.enabled": "false",
            "client.allow_telemetry": "false",
            "server.memory.pagecache.size": "512m",
            "db.tx_log.preallocate": "false",
            "db.tx_log.rotation.retention_policy": "keep_none",
            # A killed server replays everything since its last checkpoint.
            "db.checkpoint.interval.time": "10s",
            # One test's wrong password must not lock the next test out.
            "dbms.security.auth_max_failed_attempts": "1000",
        }

    @property
    def environment(self):
        return {"NEO4J_USERNAME": self.username, "NEO4J_PASSWORD": self.password}

    def query(self, cypher, **parameters):
        """Run Cypher as any other client would, and return its rows as dictionaries."""
        with self.driver() as driver, driver.session() as session:
            return session.run(cypher, parameters).data()

    def driver(self):
        login = (self.username, self.password)
        return GraphDatabase.driver(self.url, auth=login, notifications_min_severity="OFF")

    def start(self):
        """Start or restart the server, and wait until it answers."""
        self._launch()
        deadline = time.monotonic() + START_SECONDS
        while not self._answers():
            if time.monotonic() > deadline or not self._is_running():
                raise RuntimeError(f"Neo4j did not start:\n{self._log()[-3000:]}")
            time.sleep(0.2)
        reporting = self.query("SHOW SETTINGS 'dbms.usage_report.enabled' YIELD value")
        if reporting != [{"value": "false"}]:
            self.kill()
            raise RuntimeError("Neo4j ignored its settings, and would report its usage.")

    def stop(self):
        self._end(signal.SIGTERM)

    def kill(self):
        self._end(signal.SIGKILL)

    def _answers(self):
        with suppress(DriverError, TransientError):
            return bool(self.query("RETURN 1"))
        return False

    @abstractmethod
    def frozen(self):
        """A context in which the server keeps its connections open and answers nothing."""

    @abstractmethod
    def close(self):
        """End the server and delete its data."""

    @abstractmethod
    def _launch(self): ...

    @abstractmethod
    def _end(self, how): ...

    @abstractmethod
    def _is_running(self): ...

    @abstractmethod
    def _log(self): ...


class JarServer(Server):
    def __init__(self):
        super().__init__()
        self._java = ["java", *JAVA_OPTIONS, "-cp", str(fetch_jars() / "*")]
        self._process = None
        self.home = Path(tempfile.mkdtemp(prefix="semkin-neo4j-"))
        self.settings |= {
            "server.default_listen_address": "127.0.0.1",
            "server.bolt.listen_address": f"127.0.0.1:{self.bolt_port}",
            "server.http.listen_address": f"127.0.0.1:{self.http_port}",
        }
        (self.home / "conf").mkdir()
        lines = (f"{name}={value}\n" for name, value in self.settings.items())
        (self.home / "conf" / "neo4j.conf").write_text("".join(lines))
        self.admin("dbms", "set-initial-password", self.password)

    def admin(self, *arguments):
        """Run `neo4j-admin` on this server's files."""
        folders = {"NEO4J_HOME": str(self.home), "NEO4J_CONF": str(self.home / "conf")}
        run([*self._java, "org.neo4j.cli.AdminTool", *arguments], env=os.environ | folders)

    def start(self):
        super().start()
        sockets = psutil.Process(self._process.pid).net_connections()
        listening = {
            (one.laddr.ip.removeprefix("::ffff:"), one.laddr.port)
            for one in sockets
            if one.status == psutil.CONN_LISTEN
        }
        if listening != {("127.0.0.1", self.bolt_port), ("127.0.0.1", self.http_port)}:
            self.kill()
            raise RuntimeError(f"Neo4j must listen on its two loopback ports, not {listening}.")

    @contextmanager
    def frozen(self):
        process = psutil.Process(self._process.pid)
        process.suspend()
        # The signal takes a moment to reach every thread on a busy machine.
        while any(psutil.Process(t.id).status() != "stopped" for t in process.threads()):
            time.sleep(0.01)
        try:
            yield
        finally:
            process.resume()

    def close(self):
        if self._process:
            self.kill()
        shutil.rmtree(self.home)

    def _launch(self):
        folders = [f"--home-dir={self.home}", f"--config-dir={self.home / 'conf'}"]
        with (self.home / "console.log").open("w") as log:
            self._process = subprocess.Popen(
                [*self._java, "org.neo4j.server.CommunityEntryPoint", *folders, "--console-mode"],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def _end(self, how):
        self._process.send_signal(how)
        self._process.wait()

    def _is_running(self):
        return self._process.poll() is None

    def _log(self):
        return (self.home / "console.log").read_text()


class ContainerServer(Server):
    def __init__(self):
        import docker

        super().__init__()
        engine = docker.from_env()
        try:
            engine.images.get(IMAGE)
        except docker.errors.ImageNotFound:
            engine.images.pull(IMAGE)
        settings = self.settings | {"server.memory.heap.max_size": "2g"}
        environment = {
            "NEO4J_" + name.replace("_", "__").replace(".", "_"): value
            for name, value in settings.items()
        }
        self._docker = engine.containers.create(
            IMAGE,
            environment=environment | {"NEO4J_AUTH": f"{self.username}/{self.password}"},
            ports={7687: ("127.0.0.1", self.bolt_port), 7474: ("127.0.0.1", self.http_port)},
        )

    @contextmanager
    def frozen(self):
        self._docker.pause()
        try:
            yield
        finally:
            self._docker.unpause()

    def close(self):
        self._docker.remove(force=True, v=True)

    def _launch(self):
        self._docker.start()

    def _end(self, how):
        self._docker.kill(how.name)
        self._docker.wait()

    def _is_running(self):
        self._docker.reload()
        return self._docker.status != "exited"

    def _log(self):
        return self._docker.logs().decode()


def free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [one.getsockname()[1] for one in held]


def run(command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed:\n{(done.stdout + done.stderr)[-3000:]}")


def fetch_jars():
    """The folder of the server's jars. It appears whole or not at all."""
    JARS.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{JARS}.lock"):
        if not JARS.exists():
            with tempfile.TemporaryDirectory(dir=JARS.parent) as work:
                Path(work, "pom.xml").write_text(POM)
                maven = ["mvn", "--quiet", "--batch-mode", "-DoutputDirectory=lib"]
                run([*maven, "dependency:copy-dependencies", "-DincludeScope=runtime"], cwd=work)
                run([*maven, "dependency:copy", f"-Dartifact={BROWSER}"], cwd=work)
                Path(work, "lib").rename(JARS)
    return JARS


def docker_answers():
    import docker

    if not (os.environ.get("DOCKER_HOST") or Path("/var/run/docker.sock").exists()):
        return False
    with suppress(docker.errors.DockerException, OSError):
        return docker.from_env(timeout=5).ping()
    return False


@contextmanager
def running():
    """A new, empty server for the length of the context."""
    if os.environ.get("SEMKIN_TEST_NEO4J") != "java" and docker_answers():
        server = ContainerServer()
    elif shutil.which("java") and (JARS.exists() or shutil.which("mvn")):
        server = JarServer()
    else:
        raise NoServerError("Neo4j needs a Docker engine, or Java 17 or 21 with Maven.")
    try:
        server.start()
        yield server
    finally:
        server.close()


@pytest.fixture(scope="session")
def neo4j_server():
    """One server for all tests, with its login in the environment. Leave it running."""
    with ExitStack() as stack:
        try:
            server = stack.enter_context(running())
        except NoServerError as reason:
            pytest.skip(str(reason))
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        patch.delenv("NEO4J_DATABASE", raising=False)
        for name, value in server.environment.items():
            patch.setenv(name, value)
        yield server


def main():
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print("Starting Neo4j...", file=sys.stderr)
    try:
        with running() as server:
            print(f"export SEMKIN_STORE={server.url} NEO4J_PASSWORD={server.password}", flush=True)
            print(f"Browser: {server.http_url}/browser/ (user {server.username})", file=sys.stderr)
            print("Ctrl-C stops the server and deletes its data.", file=sys.stderr)
            signal.pause()
    except NoServerError as reason:
        sys.exit(str(reason))
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    main()
