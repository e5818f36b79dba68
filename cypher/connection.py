"""One driver for all threads, which fails within seconds and in one line."""

import logging
import os
import re
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import contextmanager
from threading import Event, Lock, Thread
from typing import Any, TypeVar
from urllib.parse import urlsplit

from neo4j import READ_ACCESS, WRITE_ACCESS, GraphDatabase, NotificationMinimumSeverity, Session
from neo4j.exceptions import ConfigurationError, DriverError, Neo4jError
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_random_exponential

from semkin.engine.errors import InputError, StoreError

Outcome = TypeVar("Outcome")
Rows = list[list[Any]]
Run = Callable[..., Rows]
"""Takes a query, and its parameters by name."""

OLDEST_SERVER = (5, 26)
CONNECT_SECONDS = 5.0
CHECK_SECONDS = 2.0
"""A query may take any time, so long as the server shows this often that it is alive."""
ATTEMPTS = 4

# The driver logs each failure that it also raises, which would print it twice.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Connection:
    """Logs in with NEO4J_USERNAME, NEO4J_PASSWORD and NEO4J_DATABASE, on first use."""

    def __init__(self, url: str, database: str | None = None) -> None:
        if "@" in url:
            raise InputError(
                "A Neo4j URL cannot hold a login. Set NEO4J_USERNAME and NEO4J_PASSWORD instead."
            )
        self.username = os.environ.get("NEO4J_USERNAME") or "neo4j"
        self.database = (os.environ.get("NEO4J_DATABASE") if database is None else database) or None
        self.round_trips = 0
        """Queries sent so far. Each is one exchange with the server, whatever it returns."""
        self._counting = Lock()
        self._is_checked = False
        password = os.environ.get("NEO4J_PASSWORD")
        try:
            parts = urlsplit(url)
            is_bolt = parts.scheme.partition("+")[0] in ("bolt", "neo4j")
            if not (is_bolt and parts.hostname) or parts.path.strip("/") or parts.port == 0:
                raise ValueError(url)
            self.url = parts._replace(path="").geturl()
            self._driver = GraphDatabase.driver(
                self.url,
                auth=(self.username, password) if password else None,
                connection_timeout=CONNECT_SECONDS,
                connection_acquisition_timeout=CONNECT_SECONDS,
                notifications_min_severity=NotificationMinimumSeverity.OFF,
                telemetry_disabled=True,
            )
        except (ValueError, ConfigurationError) as error:
            raise InputError(
                f"{url[:200]!r} is not a Neo4j URL. Write it as neo4j://host:7687, bolt://host or "
                "neo4j+s://host, and name a database in NEO4J_DATABASE."
            ) from error

    def read(self, cypher: str, /, **parameters: Any) -> Rows:
        return self._run(cypher, parameters, READ_ACCESS, repeatable=True)

    def write(self, cypher: str, /, *, repeatable: bool = True, **parameters: Any) -> Rows:
        """Run on the writer. A `repeatable` query is sent again if its answer was lost."""
        return self._run(cypher, parameters, WRITE_ACCESS, repeatable)

    @contextmanager
    def transaction(self) -> Iterator[Run]:
        """Queries on the writer that take effect together as the context ends, or not at all."""
        session, turn = self._session(WRITE_ACCESS), Lock()

        def in_turn(work: Callable[[], Outcome]) -> Future[Outcome]:
            def locked() -> Outcome:
                with turn:  # An interrupted query may still be running when the session closes.
                    return work()

            return _in_background(locked)

        def run(cypher: str, /, **parameters: Any) -> Rows:
            with self._counting:
                self.round_trips += 1
            return self._await(in_turn(lambda: opened.run(cypher, parameters).values()))

        try:
            with self._explaining():
                self._check_server()
                opened = self._await(in_turn(session.begin_transaction))
                yield run
                self._await(in_turn(opened.commit))
        finally:
            wait([in_turn(session.close)], CHECK_SECONDS)

    @contextmanager
    def holding_open(
        self, metadata: dict[str, str], cypher: str = "RETURN 1", /, **parameters: Any
    ) -> Iterator[None]:
        """Keep a transaction open on the writer. It is undone when the context or process ends."""
        opened: Future[None] = Future()
        finished = Event()

        def hold() -> None:
            with self._session(WRITE_ACCESS) as session:
                session.begin_transaction(metadata, timeout=0).run(cypher, parameters).consume()
                opened.set_result(None)
                finished.wait()

        holding = _in_background(hold)
        try:
            with self._explaining():
                self._await(opened, holding)
            yield
        finally:
            finished.set()
            wait([holding], CHECK_SECONDS)  # The driver must not be closed under it.

    def close(self) -> None:
        self._driver.close()

    def _run(self, cypher: str, parameters: Mapping[str, Any], mode: str, repeatable: bool) -> Rows:
        def send() -> Rows:
            with self._counting:
                self.round_trips += 1
            with self._session(mode) as session:
                return session.run(cypher, dict(parameters)).values()

        retrying = Retrying(
            retry=retry_if_exception(lambda error: _is_passing(error, repeatable)),
            stop=stop_after_attempt(ATTEMPTS),
            wait=wait_random_exponential(0.2),
            reraise=True,
        )
        with self._explaining():
            self._check_server()
            return self._await(_in_background(lambda: retrying(send)))

    def _check_server(self) -> None:
        """The server names its version as it greets a connection, so this sends no query."""
        if not self._is_checked:
            check_server_version(self.url, self._driver.get_server_info().agent)
            self._is_checked = True

    def _session(self, mode: str) -> Session:
        # Shared bookmarks keep a cluster's readers from going back in time.
        return self._driver.session(
            database=self.database,
            default_access_mode=mode,
            fetch_size=-1,
            bookmark_manager=self._driver.execute_query_bookmark_manager,
        )

    def _await(self, *futures: Future[Outcome]) -> Outcome:
        """The first result. The driver alone would wait two minutes for a frozen server."""
        while not (done := wait(futures, CHECK_SECONDS, "FIRST_COMPLETED").done):
            self._driver.verify_connectivity()
        return done.pop().result()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except Neo4jError as error:
            raise StoreError(self._refusal(error)) from error
        except (DriverError, OSError) as error:
            raise StoreError(
                f"Neo4j does not answer at {self.url}. Check that it is running, and that the "
                "URL has its Bolt port and the right scheme."
            ) from error

    def _refusal(self, error: Neo4jError) -> str:
        cause = (error.message or "no reason given").splitlines()[0][:300].rstrip(".")
        match error.code.rpartition(".")[2]:
            case "Unauthorized" | "AuthenticationRateLimit":
                return (
                    f"Neo4j at {self.url} refused the login of {self.username!r}. "
                    "Set NEO4J_USERNAME and NEO4J_PASSWORD to a valid user and password."
                )
            case "DatabaseNotFound":
                return f"{self.url} has no database {self.database!r}. Check NEO4J_DATABASE."
            case "MemoryPoolOutOfMemoryError" | "OutOfMemoryError":
                return f"Neo4j at {self.url} ran out of memory. Give it a heap of 2 GB or more."
            case _ if "logical size limit" in cause:
                return (
                    f"The database at {self.url} is full: {cause}. Aura Free is too small for "
                    "WordNet; use a larger instance or a smaller dataset."
                )
            case _:
                return f"Neo4j at {self.url} refused a query: {cause} ({error.code})."


def check_server_version(url: str, agent: str) -> None:
    """Refuse an old server, given its name for itself, such as "Neo4j/5.27-aura"."""
    if tuple(map(int, re.findall(r"\d+", agent.partition("/")[2]))) < OLDEST_SERVER:
        oldest = ".".join(map(str, OLDEST_SERVER))
        raise StoreError(f"{url} runs {agent}. Upgrade it to Neo4j {oldest} or later.")


def _is_passing(error: BaseException, repeatable: bool) -> bool:
    if isinstance(error, Neo4jError):
        # The server rolled the query back. An entity goes missing when a sweep overtakes a query.
        return error.is_retryable() or error.code.endswith(".EntityNotFound")
    return repeatable and isinstance(error, DriverError) and error.is_retryable()


def _in_background(work: Callable[[], Outcome]) -> Future[Outcome]:
    """Unlike an executor's threads, one that is stuck here does not keep the process alive."""
    future: Future[Outcome] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future
