"""Faults of the machine lose no data, give no wrong score and print no traceback."""

import os
import signal
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semkin.engine.data.build import build
from semkin.engine.data.ontology import Ontology
from semkin.loaders.store import tablefile
from tests.samples import PAPER, draft_of, load
from tests.servers.service import PATIENCE_SECONDS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these faults are made Linux's way")

SEMKIN = [sys.executable, "-c", "from semkin.api.cli import main; main()"]
COMPARE = ["compare", "C3 C4", "C2 C9", "--ontology", "paper", "--measure", "hct"]
REPLACE = ["load", "ontology", "--name", "paper", "--replace"]


@pytest.fixture(autouse=True)
def _paper(local):
    load(local, "paper", PAPER)


@pytest.fixture
def edges(tmp_path):
    path = tmp_path / "edges.csv"
    path.write_text("child,parent\n" + "".join(f"n{n},n{n // 2}\n" for n in range(1, 3000)))
    return path


def run(*arguments, before=(), **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    return subprocess.run([*before, *SEMKIN, *arguments], timeout=PATIENCE_SECONDS, **options)


def assert_one_line(done, cause):
    assert done.returncode == 2
    assert cause in done.stderr
    assert done.stderr.count("\n") == 1


def assert_unharmed(cli, home):
    assert cli(*COMPARE).out == "0.7500\n"
    assert len(list((home / "datasets/paper").iterdir())) == 2


def test_a_disk_that_fills_during_a_load(cli, home, edges):
    assert_one_line(run(*REPLACE, edges, before=["prlimit", "--fsize=50000"]), "Cannot write to")
    assert_unharmed(cli, home)


def test_a_full_disk_under_the_output():
    with open("/dev/full", "w") as full:  # noqa: PTH123
        assert_one_line(run("list", stdout=full), "No space left")


def test_a_read_only_data_folder_answers_but_takes_no_load(cli, home, edges):
    # Permissions bind root only once it gives up the right to override them.
    plainly = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    subprocess.run(["chmod", "-R", "a-w", home], check=True)
    answer, refusal = run(*COMPARE, before=plainly), run(*REPLACE, edges, before=plainly)
    subprocess.run(["chmod", "-R", "u+w", home], check=True)
    assert (answer.stdout, answer.stderr) == ("0.7500\n", "")
    assert_one_line(refusal, "Permission denied")
    assert_unharmed(cli, home)


def test_ctrl_c_during_a_load(cli, home, tmp_path):
    os.mkfifo(pipe := tmp_path / "slow.csv")
    loading = subprocess.Popen(
        [*SEMKIN, *REPLACE, pipe],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with pipe.open("w"):  # This returns once the load has opened its end.
        loading.send_signal(signal.SIGINT)
    _, printed = loading.communicate(timeout=PATIENCE_SECONDS)
    assert (loading.returncode, printed.strip()) == (130, b"")
    assert_unharmed(cli, home)


def test_a_closed_pipe_ends_a_command_quietly(tmp_path):
    (tmp_path / "pairs.csv").write_text("a,b\n" + "C3,C4\n" * 50_000)
    reader, writer = os.pipe()
    os.close(reader)
    for arguments in (["score", tmp_path / "pairs.csv", *COMPARE[3:]], ["list"]):
        done = run(*arguments, stdout=writer)
        assert (done.returncode, done.stderr) == (141, "")
    os.close(writer)


@pytest.mark.parametrize("damaged", ["*.tables", "current.json"])
def test_a_damaged_dataset_is_refused_and_can_be_replaced(cli, home, edges, damaged):
    [path] = (home / "datasets/paper").glob(damaged)
    path.write_bytes(path.read_bytes()[:-20])
    outcome = cli(*COMPARE)
    assert (outcome.code, outcome.out) == (2, "")
    assert "damaged" in outcome.err
    assert "semkin drop paper" in outcome.err
    assert cli(*REPLACE, edges).code == 0
    assert cli("compare", "n2", "n2", *COMPARE[3:]).out == "1.0000\n"


def test_a_damaged_cache_is_made_again(cli, home):
    cli(*COMPARE)
    cached = list((home / "cache").rglob("*.tables"))
    assert cached
    for path in cached:
        path.write_bytes(path.read_bytes()[::-1])
    assert_unharmed(cli, home)


@given(st.integers(0, 10**6), st.integers(1, 255), st.booleans())
def test_any_changed_byte_or_cut_is_noticed(tmp_path_factory, place, flip, is_cut):
    path = tmp_path_factory.getbasetemp() / "damaged.tables"
    tablefile.save(build(draft_of(PAPER)), path)
    data = bytearray(path.read_bytes())
    data[place % len(data)] ^= flip
    path.write_bytes(data[: place % len(data)] if is_cut else data)
    with pytest.raises(tablefile.DamagedError):
        tablefile.load(Ontology, path)
