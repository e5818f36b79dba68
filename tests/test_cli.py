import json
import subprocess
import sys

import pytest

from tests.samples import PAPER, load

PAPERS = ("--ontology", "paper", "--measure", "hct")


@pytest.fixture(autouse=True)
def _paper(local):
    load(local, "paper", PAPER)


def test_compare_prints_the_score_and_warns_of_unknown_words(cli):
    outcome = cli("compare", '["C3", "C4"]', "C2 C9 qwzx", *PAPERS)
    assert (outcome.code, outcome.out, outcome.err) == (0, "0.7500\n", "Unknown: qwzx\n")


def test_compare_as_json_names_its_settings(cli):
    result = json.loads(cli("compare", "C4", "C5", *PAPERS, "--set", "weight=0", "--json").out)
    assert (result["score"], result["measure"], result["unknown"]) == (0, "hct", [])
    assert result["settings"]["weight"] == 0
    assert "nothing to go on" in result["notes"][0]


def test_an_explanation_shows_text_as_text(cli, local):
    load(local, "odd", "a>b", {"a": ["[bold]red[/]"]})
    assert "[bold]red[/] (a)" in cli("compare", "a", "b", "--ontology", "odd", "--explain").out


def test_compare_reads_files(cli, tmp_path):
    (tmp_path / "a.txt").write_text("C3\nC4", "utf-16")
    (tmp_path / "b.txt").write_text("C2 C9")
    assert (
        cli("compare", "--files", tmp_path / "a.txt", tmp_path / "b.txt", *PAPERS).out == "0.7500\n"
    )


def test_score_adds_its_columns_and_keeps_the_users(cli, tmp_path):
    pairs = tmp_path / "pairs.csv"
    pairs.write_text("a,b,similarity\nC3 C4,C2 C9 qwzx,=1+1\n")
    assert cli("score", pairs, *PAPERS).out.splitlines() == [
        "a,b,similarity,semkin_similarity,unknown",
        "C3 C4,C2 C9 qwzx,'=1+1,0.750000,qwzx",
    ]
    assert json.loads(cli("score", pairs, *PAPERS, "--json").out)[0]["unknown"] == ["qwzx"]


def test_a_bad_row_is_named_and_the_old_output_is_kept(cli, tmp_path):
    (tmp_path / "pairs.csv").write_text("a,b\nC1,C2\nC3,C4,C5\n")
    (tmp_path / "out.csv").write_text("earlier")
    outcome = cli("score", tmp_path / "pairs.csv", "-o", tmp_path / "out.csv", *PAPERS)
    assert outcome.code == 2
    assert "pairs.csv" in outcome.err
    assert " 3" in outcome.err
    assert (tmp_path / "out.csv").read_text() == "earlier"


def test_datasets_are_listed_copied_and_dropped(cli, tmp_path):
    assert "10 concepts, 9 is-a edges" in cli("list").out
    assert cli("copy", "paper", "--to", tmp_path / "other").code == 0
    assert cli("drop", "paper").code == 0
    assert json.loads(cli("list", "--json").out) == []
    info = json.loads(cli("--store", tmp_path / "other", "info", "paper", "--json").out)
    assert (info["concepts"], info["is_a"]) == (10, 9)


def test_measures_are_listed_with_their_settings(cli):
    listed = {measure["name"]: measure for measure in json.loads(cli("measures", "--json").out)}
    assert listed["hct"]["settings"][0]["default"] == 0.6
    assert "decay=0.85" in cli("measures").out


@pytest.mark.parametrize(
    "arguments",
    [
        ("compare", "", "C1", *PAPERS),
        ("compare", "C1"),
        ("compare", "C1", "C2", "--measure", "none"),
        ("compare", "C1", "C2", *PAPERS, "--set", "colour=red"),
        ("compare", "C1", "C2", *PAPERS, "--set", "decay=1"),
        ("compare", "C1", "C2", "--ontology", "none"),
        ("score", "missing.csv", *PAPERS),
        ("info", "none"),
        ("frobnicate",),
    ],
)
def test_a_mistake_gets_one_line_and_exit_code_2(cli, arguments):
    outcome = cli(*arguments)
    assert (outcome.code, outcome.out) == (2, "")
    assert outcome.err.startswith("Error: ")
    assert outcome.err.count("\n") == 1


def test_commands_that_score_nothing_import_nothing_heavy():
    program = (
        "import sys; from semkin.api.cli import run; run(['list']); run(['measures']); "
        "run(['--help']); print(*sys.modules, file=sys.stderr)"
    )
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
    assert "semkin.api.facade" in modules.split()
    heavy = {"numba", "scipy", "networkx", "nltk", "neo4j", "fastapi", "arro3", "matplotlib"}
    assert not heavy & set(modules.split())


def test_pairs_may_come_from_stdin(wordnet_home):
    command = [sys.executable, "-c", "from semkin.api.cli import main; main()"]
    command += ["score", "-", "--measure", "path"]
    done = subprocess.run(command, input="a,b\ncar,auto\n", capture_output=True, text=True)
    assert done.stdout == "a,b,similarity,unknown\ncar,auto,1.000000,\n"
