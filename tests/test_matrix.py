"""`matrix`, in Python and on the command line."""

import csv
import io
import json
from itertools import product

import numpy as np
import pytest

from semkin.api import Semkin
from semkin.api.cli import matrices as command
from semkin.engine.errors import LimitError
from semkin.engine.measures import MEASURES
from semkin.engine.scoring import matrix
from tests.samples import THINGS, load

TEXTS = ["cook", "a pilot and a dog", "dog", ["agent", "cook"], "qwzx", "cook", "living dog"]
PATH = ("--ontology", "things", "--measure", "path")
THREE = [[1, 1 / 3, 1 / 4], [1 / 3, 1, 1 / 4], [1 / 4, 1 / 4, 1]]


@pytest.fixture
def things(local):
    load(local, "things", THINGS)
    return local


@pytest.fixture
def words(tmp_path, things):
    (tmp_path / "words.txt").write_text("cook\n\n pilot \r\ndog\n")
    return tmp_path / "words.txt"


@pytest.mark.parametrize("columns", [None, TEXTS[::-2]])
@pytest.mark.parametrize(
    ("measure", "settings"),
    [(name, {}) for name in MEASURES if MEASURES[name].needs == "ontology"]
    + [("lin", {"combine": "one-way"})],
)
def test_every_cell_is_its_pairs_score(things, monkeypatch, measure, settings, columns):
    monkeypatch.setattr(matrix, "_CHARACTERS_A_GROUP", 25)
    kin, options = Semkin(threads=3), {"ontology": "things", **settings}
    lefts, rights = zip(*product(TEXTS, columns or TEXTS), strict=True)
    expected = kin.score(lefts, rights, measure, **options).reshape(len(TEXTS), -1)
    assert kin.matrix(iter(TEXTS), columns, measure, **options) == pytest.approx(expected)
    blocks = kin.matrix_blocks(TEXTS, columns, measure, **options).blocks()
    assert np.concatenate(list(blocks)) == pytest.approx(expected)


def test_empty_lists_and_lists_too_long_to_hold(things, monkeypatch):
    assert things.matrix([], measure="path", ontology="things").shape == (0, 0)
    assert things.matrix(["dog"], [], "path", ontology="things").shape == (1, 0)
    monkeypatch.setattr("semkin.engine.scoring.matrix.MOST_CELLS", 48)
    with pytest.raises(LimitError, match="matrix_blocks"):
        things.matrix(TEXTS, measure="path", ontology="things")


def test_a_list_goes_to_stdout_as_csv(cli, words):
    assert cli("matrix", words, *PATH).out.splitlines() == [
        ",cook,pilot,dog",
        "cook,1.000000,0.333333,0.250000",
        "pilot,0.333333,1.000000,0.250000",
        "dog,0.250000,0.250000,1.000000",
    ]


def test_files_of_each_kind(cli, words, tmp_path):
    for name in ("m.npy", "m.tsv", "m.json"):
        assert cli("matrix", words, *PATH, "-o", tmp_path / name).out == ""
    assert np.load(tmp_path / "m.npy").tolist() == THREE
    assert np.loadtxt(tmp_path / "m.tsv", skiprows=1, usecols=[1, 2, 3]) == pytest.approx(
        np.array(THREE), abs=1e-6
    )
    result = json.loads((tmp_path / "m.json").read_text())
    assert result == json.loads(cli("matrix", words, *PATH, "--json").out)
    assert (result["rows"], result["scores"]) == (["cook", "pilot", "dog"], THREE)


def test_two_lists_with_labels_that_stay_text(cli, words, tmp_path):
    (tmp_path / "items.csv").write_text('ID;Text\n=1+1;dog\n"a,""b""";qwzx\n')
    outcome = cli("matrix", tmp_path / "items.csv", words, *PATH)
    rows = list(csv.reader(io.StringIO(outcome.out)))
    assert [(row[0], row[-1]) for row in rows[1:]] == [("'=1+1", "1.000000"), ('a,"b"', "0.000000")]
    assert outcome.err.endswith("1 line skipped as empty (line 2).\nUnknown: qwzx\n")


def test_the_heat_map_puts_alike_items_together(cli, words, tmp_path):
    words.write_text("cook\n$\\frac{$\ndog\npilot\n")
    assert cli("matrix", words, *PATH, "--plot", tmp_path / "map.svg").code == 0
    drawn = (tmp_path / "map.svg").read_text()
    order = sorted(
        ["cook", "dog", "pilot", "$\\frac{$"], key=lambda w: drawn.index(f"<!-- {w} -->")
    )
    assert abs(order.index("cook") - order.index("pilot")) == 1


@pytest.mark.parametrize("most", [1, 2])
def test_a_large_heat_map_says_that_it_is_a_sample(cli, words, tmp_path, monkeypatch, most):
    monkeypatch.setattr(command, "_MOST_DRAWN", most)
    cli("matrix", words, *PATH, "--plot", tmp_path / "map.svg")
    assert f"3 by 3, of which {most} by {most} are drawn" in (tmp_path / "map.svg").read_text()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("list.txt", "\n \n", "lists nothing"),
        ("list.csv", "id,text\n1,\n2,\n", "lists nothing"),
        ("list.csv", "cook,dog\npilot,agent\n", "--text"),
    ],
)
def test_a_bad_list_leaves_no_output(cli, things, tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    outcome = cli("matrix", tmp_path / name, *PATH, "-o", tmp_path / "m.csv")
    assert (outcome.code, (tmp_path / "m.csv").exists()) == (2, False)
    assert name in outcome.err
    assert message in outcome.err


def test_a_collection_against_itself_and_against_a_list(cli, things, words):
    items = {"p": "cook", "q": "pilot", "r": ["dog"]}
    things.load_collection(items=items, name="crew", ontology="things")
    assert things.matrix(measure="path", collection="crew").tolist() == THREE
    assert cli("matrix", "--collection", "crew", "-m", "path").out.startswith(",p,q,r\np,1.0")
    assert cli("matrix", words, "--collection", "crew", "-m", "path").out.startswith(
        ",p,q,r\ncook,"
    )


def test_items_whose_concepts_are_gone_keep_their_places_and_score_0(things):
    items = {"p": ["cook"], "q": ["pilot"], "r": ["dog"]}
    things.load_collection(items=items, name="crew", ontology="things")
    load(things, "things", "pilot>person")
    found = things.matrix_blocks(measure="path", collection="crew")
    assert (found.array().tolist(), found.unknown()) == ([[0, 0, 0], [0, 1, 0], [0, 0, 0]], [])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.csv", "My list\n\nWord\ncook\npilot\ndog"),
        ("list.tsv", "1\tcook\n2\tpilot\n3\tdog"),
        ("list.json", '[\n"cook",\n"pilot",\n"dog"\n]'),
        ("list.json", '[{"text": "cook"}, {"text": "pilot"}, {"text": "dog"}]'),
    ],
)
def test_lists_of_each_kind(cli, words, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert cli("matrix", tmp_path / name, *PATH).out == cli("matrix", words, *PATH).out
