"""Fixtures that many test files share."""

import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

from semkin.api import Semkin
from semkin.api.cli import run
from tests.servers.neo4j import neo4j_server  # noqa: F401
from tests.stores import link_wordnet

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has everything that tests need, so a skip there means that something is broken."""
    report = yield
    if report.skipped and os.environ.get("CI") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr[-1]}"
    return report


def _wordnet_place(tmp_path_factory):
    run_folder = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        run_folder = run_folder.parent
    folder = Path(os.environ.get("SEMKIN_TEST_STORE") or run_folder / "wordnet")
    return folder, run_folder / "wordnet.lock"


@pytest.fixture(scope="session", autouse=True)
def _own_data_folder(tmp_path_factory):
    """No test may reach the user's own store."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEMKIN_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("SEMKIN_WORDNET_CACHE", str(_wordnet_place(tmp_path_factory)[0]))
        patch.delenv("SEMKIN_STORE", raising=False)
        yield


@pytest.fixture(scope="session")
def shared_data():
    if not (folder := os.environ.get("SEMKIN_TEST_DATA")):
        pytest.skip("SEMKIN_TEST_DATA does not name the folder of public data")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def wordnet_folder(tmp_path_factory):
    """A local store with WordNet in it. SEMKIN_TEST_STORE names one to keep between runs."""
    folder, lock = _wordnet_place(tmp_path_factory)
    with FileLock(lock):
        Semkin(folder).compare("cat", "dog")
    return folder


@pytest.fixture(scope="session")
def wordnet(wordnet_folder):
    """A facade with WordNet, for tests that load nothing."""
    return Semkin(wordnet_folder)


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty data folder, which the command line and `Semkin()` then use."""
    monkeypatch.setenv("SEMKIN_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def wordnet_home(home, wordnet_folder):
    """The same, with WordNet and its derived tables already there."""
    link_wordnet(wordnet_folder, home)
    return home


@pytest.fixture
def local(home):
    """A facade on an empty local store."""
    return Semkin()


@pytest.fixture(params=["local", "neo4j"])
def kin(request, home):
    """A facade on each kind of store. Whatever the test loads is dropped afterwards."""
    url = request.getfixturevalue("neo4j_server").url if request.param == "neo4j" else None
    with Semkin(url) as kin:
        before = {info["name"] for info in kin.datasets()}
        yield kin
        for name in {info["name"] for info in kin.datasets()} - before - {"wordnet"}:
            kin.drop(name, force=True)


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture
def cli(home, capsys):
    """Run a command in this process."""

    def semkin(*arguments):
        capsys.readouterr()
        code = run([str(argument) for argument in arguments])
        return Outcome(code, *capsys.readouterr())

    return semkin
