"""What commands and Python do with the rows of a user's table, and what they say of it."""

import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

from semkin.engine.errors import InputError
from tests.samples import THINGS, load

PATH = ("--ontology", "things", "--measure", "path")
BY_PATH = {"measure": "path", "ontology": "things"}
LEGACY = "name,parent\nStraße,Weg\n5 µg,Weg\n".encode("cp1252")


@pytest.fixture
def things(local):
    load(local, "things", THINGS)
    return local


@pytest.fixture
def write(things, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return save


@pytest.fixture
def scored(cli, write):
    """The pairs that get a score, and the notes."""

    def score(content, *options):
        outcome = cli("score", write("p.csv", content), *PATH, "--json", *options)
        rows = [list(row.values()) for row in json.loads(outcome.out)]
        return [f"{row[0]}-{row[1]}" for row in rows if row[-2] is not None], outcome.err

    return score


def workbook(**sheets):
    saved = io.BytesIO()
    with pd.ExcelWriter(saved, engine="openpyxl") as book:
        for name, rows in sheets.items():
            pd.DataFrame(rows).to_excel(book, sheet_name=name, header=False, index=False)
    return saved.getvalue()


def test_a_workbook_is_never_written_over(cli, write, tmp_path):
    content = workbook(one=[["a", "b"], ["cook", "dog"]])
    write("book.xlsx", content)
    for command in (
        ("score", "book.xlsx"),
        ("matrix", "book.xlsx"),
        ("search", "--collection", "c", "--queries", "book.xlsx"),
    ):
        outcome = cli(*command, *PATH, "-o", tmp_path / "book.xlsx")
        assert (outcome.code, "over the input book.xlsx" in outcome.err) == (2, True)
    assert (tmp_path / "book.xlsx").read_bytes() == content


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("o.xlsx", lambda name: pd.read_excel(name, engine="openpyxl")),
        ("o.parquet", pd.read_parquet),
        ("o.jsonl", lambda name: pd.read_json(name, lines=True)),
        ("o.tsv.gz", pd.read_table),
    ],
)
def test_each_command_writes_what_the_name_says(cli, things, write, name, read):
    cli("score", write("p.csv", "a,b\ncook,dog\n"), *PATH, "-o", name)
    assert read(name).to_numpy()[0, :3].tolist() == ["cook", "dog", 0.25]
    cli("matrix", write("w.txt", "cook\ndog\n"), *PATH, "-o", name)
    assert read(name).to_numpy().tolist() == [["cook", 1, 0.25], ["dog", 0.25, 1]]
    things.load_collection(items={"p": "dog"}, name="c", ontology="things")
    cli("search", "--collection", "c", "--queries", "w.txt", "-m", "path", "-o", name)
    assert read(name).to_numpy().tolist() == [["cook", 1, "p", 0.25], ["dog", 1, "p", 1]]

    assert cli("export", "things", name).code == 2
    assert (
        cli("export", "things", name, "--replace").code == cli("export", "things", name).code == 0
    )
    assert "cook" in read(name)["label"].tolist()
    things.load_ontology(name, name="again")
    assert set(things.to_networkx("again").edges) == set(things.to_networkx("things").edges)


def test_usual_headings_after_a_gap_are_a_pair(scored):
    content = "car,bus\ndog,wolf\n\nleft,right\nup,down\n"
    pairs, notes = scored(content)
    assert pairs == ["car-bus", "dog-wolf", "left-right", "up-down"]
    assert notes.splitlines() == [
        "Note: p.csv: row 4 ('left', 'right') is read as data. If it is the header, give --header.",
        "Note: p.csv: 1 row skipped as empty (row 3).",
    ]
    pairs, notes = scored(content, "--header")
    assert pairs == ["up-down"]
    assert "2 rows skipped as a title above the header (rows 1, 2)" in notes


def test_a_first_row_that_could_be_either_is_named(scored):
    assert scored("Question,Answer\nWho cooks?,A cook\n") == (["Who cooks?-A cook"], "")
    pairs, notes = scored("Mine,Theirs\ncook,dog\n")
    assert (len(pairs), "('Mine', 'Theirs') is read as data" in notes) == (2, True)
    assert scored("Mine,Theirs\ncook,dog\n", "--header") == (["cook-dog"], "")
    assert scored("Mine,Theirs\ncook,dog\n", "--a", "mine", "--b", "theirs") == (["cook-dog"], "")
    pairs, notes = scored("left,right\nup,down\n")
    assert (pairs, "If it is data, give --no-header" in notes) == (["up-down"], True)
    assert scored("left,right\nup,down\n", "--no-header") == (["left-right", "up-down"], "")


def test_a_choice_among_columns_is_named(cli, write):
    write("p.csv", "a,b,source,target,score,label\ncook,dog,x,y,2,1\n")
    notes = cli("evaluate", "p.csv", *PATH).err
    assert "the pair is taken from 'a' and 'b'. Name other columns with --a and --b." in notes
    assert "the ratings are taken from 'score'" in notes
    assert (
        "taken from" not in cli("evaluate", "p.csv", *PATH, "--a=a", "--b=b", "--rating=label").err
    )
    assert (
        "the texts are taken from 'text'"
        in cli("matrix", write("l.csv", "title,text\nx,dog"), *PATH).err
    )


def test_every_row_that_is_left_is_counted(cli, scored):
    rows = ["# by: me", "Ratings,,", "a,b,score", "cook,dog,1", "cook,,2", ",,", "NaN,dog,3"]
    rows += ["a,b,score", "cook,pilot,#DIV/0!", "mean,average,4", "Total,,10", "", ""]
    pairs, notes = scored("\n".join(rows))
    assert pairs == ["cook-dog", "cook-pilot", "mean-average"]
    assert sorted(line.removeprefix("Note: p.csv: ") for line in notes.splitlines()) == [
        "1 row left without a score as a total (row 11).",
        "1 row skipped as a comment (row 1).",
        "1 row skipped as a repeat of the header (row 8).",
        "1 row skipped as a title above the header (row 2).",
        "1 row skipped as empty (row 6).",
        "2 rows left without a score for an empty side (rows 5, 7).",
    ]
    assert "\ncook,,2,,\n" in cli("score", "p.csv", *PATH).out
    result = json.loads(cli("evaluate", "p.csv", *PATH, "--json").out)
    assert result["pairs"] == 2
    assert "p.csv: 1 row skipped for want of a rating (row 9)." in result["notes"]
    assert "p.csv: 2 rows skipped for an empty side (rows 5, 7)." in result["notes"]
    assert scored("a,b\ncook,dog\nTotal,1\n")[0] == ["cook-dog"]


@pytest.mark.parametrize("blank", ["", " ", None, np.nan, pd.NA])
def test_a_blank_in_python_has_no_score(things, blank):
    frame = pd.DataFrame({"a": [blank, "cook", "qwzx"], "b": ["dog", "dog", blank]}, dtype=object)
    with pytest.warns(UserWarning, match="2 of 3 pairs"):
        scores, unknown = things.score(frame.a, frame.b, details=True, **BY_PATH)
    np.testing.assert_equal(scores, [np.nan, 0.25, np.nan])
    assert unknown == [[], [], []]
    with pytest.warns(UserWarning, match="1 of 1 pairs"):
        assert np.isnan(things.score([blank], [blank], **BY_PATH)).all()

    rows = [("cook", "cook", 4), (blank, "dog", 2), ("cook", "dog", blank), ("cook", "dog", 1)]
    for given in (rows, pd.DataFrame(rows, columns=["word1", "word2", "rating"])):
        result = things.evaluate(given, **BY_PATH)
        assert (result.scores.tolist(), result.ratings.tolist()) == ([1, 0.25], [4, 1])
        assert "2 of 4 rows are skipped" in result.notes[0]


@pytest.mark.parametrize("name", ["l.txt", "l.csv", "l.tsv"])
@pytest.mark.parametrize(
    "lines",
    [
        ["#1 priority", "# of cooks", "a dog"],
        ["#cook", "#dog", "#pilot"],
        ["#1 priority", "#2 later", "a dog, a cook"],
        ["cook", "pilot", "", "word", "dog"],
    ],
)
def test_a_list_loses_no_line(cli, things, write, name, lines):
    write(name, "\n".join(lines))
    texts = list(filter(None, lines))
    assert json.loads(cli("matrix", name, *PATH, "--json").out)["rows"] == texts
    assert things.load_collection(name, name="c", ontology="things")["items"] == len(texts)


def test_a_list_notes_its_gaps(cli, write):
    outcome = cli("matrix", write("l.csv", "text,id\ncook,1\n,2\ndog,3\n"), *PATH)
    assert outcome.out.startswith(",1,3\n")
    assert outcome.err == "Note: l.csv: 1 row skipped for want of a text (row 3).\n"
    notes = cli("matrix", write("l.txt", "cook\n\ndog\n\n"), *PATH).err
    assert notes == "Note: l.txt: 1 line skipped as empty (line 2).\n"


@pytest.mark.parametrize("kind", ["ontology", "corpus", "collection"])
def test_each_load_reports_what_its_reader_skipped_and_guessed(things, write, kind):
    content = "My list\n\nname,parent,description\nStraße,Weg,a road\nWeg,,a way\n"
    write("t.csv", content.encode("cp1252"))
    options = {"ontology": "things"} if kind == "collection" else {}
    notes = getattr(things, f"load_{kind}")("t.csv", name="t", **options)["notes"]
    for part in ("guessed to be Windows-1252", "as empty (row 2)", "above the header (row 1)"):
        assert sum(part in note for note in notes) == 1


def test_a_workbooks_other_sheets_are_named(scored):
    content = workbook(jan=[["a", "b"], ["cook", "dog"]], feb=[["a", "b"], ["dog", "pilot"]])
    pairs, notes = scored(content)
    assert (pairs, "the sheet 'jan' is read, and not 'feb'" in notes) == (["cook-dog"], True)
    assert scored(content, "--sheet", "feb") == (["dog-pilot"], "")


@pytest.mark.parametrize(
    "command",
    [
        ("score", "t.csv", *PATH),
        ("evaluate", "t.csv", *PATH),
        ("matrix", "t.csv", "--text", "a", *PATH),
        ("compare", "--files", "t.csv", "t.csv", *PATH),
        ("annotate", "--file", "t.csv", "--ontology", "things"),
        ("search", "--file", "t.csv", "--collection", "c", "-m", "path"),
        ("search", "--queries", "t.csv", "--text", "a", "--collection", "c", "-m", "path"),
        ("load", "ontology", "t.csv", "--dry-run", "--child", "a", "--parent", "b"),
        ("load", "corpus", "t.csv", "--name", "t", "--replace", "--text", "a"),
        ("load", "collection", "t.csv", "--name", "c", "--replace", "--text", "a", *PATH[:2]),
    ],
    ids=lambda command: " ".join(command[:2]),
)
def test_every_command_names_a_guessed_encoding_and_takes_one(cli, things, write, command):
    things.load_collection(items=["dog"], name="c", ontology="things")
    write("t.csv", "a,b,score\nStraße,dog,2\ncook,dog,3\n".encode("cp1252"))
    assert "Windows-1252. If letters are wrong, give --encoding" in cli(*command).err
    chosen = cli(*command, "--encoding", "latin-1")
    assert (chosen.code, "guessed to be" in chosen.err) == (0, False)
    assert "t.csv is not utf-8 text" in cli(*command, "--encoding", "utf8").err


def test_a_chosen_encoding_gives_its_letters(things, write):
    things.load_ontology(write("t.csv", LEGACY), name="guessed")
    assert set(things.to_networkx("guessed")) == {"Straße", "5 µg", "Weg"}
    write("t.csv", LEGACY.decode("cp1252").encode("cp850"))
    things.load_ontology("t.csv", name="chosen", encoding="cp850")
    assert set(things.to_networkx("chosen")) == {"Straße", "5 µg", "Weg"}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("score p.csv --sheet one", "--sheet is for workbooks, and p.csv is not one"),
        ("evaluate p.csv --sheet one", "--sheet is for workbooks"),
        ("matrix p.csv --sheet one", "--sheet is for workbooks"),
        ("load corpus p.csv --name t --sheet one", "--sheet is for workbooks"),
        ("score p.xlsx --encoding cp1252", "--encoding is for text files"),
        ("compare cook dog --encoding cp1252", "none is given"),
        ("score p.csv --encoding hex", "takes a name such as"),
        ("score p.jsonl --no-header", "its format names the columns"),
        ("score p.csv --json -o o.csv", "not a name for JSON"),
        ("score p.csv -o o.doc", "which format"),
        ("search dog --collection c -o o.csv", "go with --queries"),
        ("matrix --collection c --text a", "describe a file"),
    ],
)
def test_an_option_that_does_not_apply_is_an_error(cli, write, command, message):
    write("p.csv", "a,b,score\ncook,dog,1\n")
    write("p.jsonl", '{"a": "cook", "b": "dog"}')
    write("p.xlsx", workbook(one=[["a", "b"]]))
    outcome = cli(*command.split())
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


def test_rows_take_no_options_of_a_file(things):
    with pytest.raises(InputError, match=r"rating=\S+ is for a file"):
        things.evaluate([("cook", "dog", 1)], rating="score", **BY_PATH)


def test_stdin_needs_no_device_file(cli, write, monkeypatch):
    content = workbook(one=[["a", "b", "n"], ["cook", "dog", 7]])
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert cli("score", "-", "--sheet", "one", "-o", "o.xlsx", *PATH).code == 0
    assert list(openpyxl.load_workbook("o.xlsx").active.values)[1] == ("cook", "dog", 7, 0.25, None)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"a,b\ncook,dog\n")))
    assert "--sheet is for workbooks" in cli("score", "-", "--sheet", "one", *PATH).err
