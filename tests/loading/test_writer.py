"""The table writer. Other libraries read back what it writes."""

import csv
import gzip
import json
import os

import openpyxl
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semkin.engine.errors import InputError, LimitError
from semkin.loaders.tables import writer
from semkin.loaders.tables.cells import Column
from semkin.loaders.tables.reader import open_table
from semkin.loaders.tables.writer import TableOutput, added_to

FORMATS = [".csv", ".tsv", ".xlsx", ".parquet", ".jsonl", ".json"]
COLUMNS = ["text", Column("rank", int), Column("score", float), Column("words", list)]
ROWS = [["007", 1, 0.25, ["x", "y"]], ["=1+1", None, float("nan"), []]]
RECORDS = [
    {"text": "007", "rank": 1, "score": 0.25, "words": ["x", "y"]},
    {"text": "=1+1", "rank": None, "score": None, "words": []},
]


def written(path, columns=COLUMNS, rows=ROWS):
    TableOutput(path, inputs=()).write(columns, rows)
    return path


def cells_of(path):
    with open_table(path, ["a", "b"]) as table:
        return [table.columns, *(row.cells for row in table)]


def values_in(book):
    return [list(row) for row in openpyxl.load_workbook(book).active.values]


def test_each_format_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    lines = "text,rank,score,words\n007,1,0.250000,x; y\n'=1+1,,,\n"
    assert written(tmp_path / "a.csv").read_text() == lines
    assert written(tmp_path / "a.TSV").read_text() == lines.replace(",", "\t")
    assert gzip.decompress(written(tmp_path / "a.csv.GZ").read_bytes()).decode() == lines
    assert json.loads(written(tmp_path / "a.json").read_text()) == RECORDS
    assert list(map(json.loads, written(tmp_path / "a.jsonl").read_text().splitlines())) == RECORDS
    assert pyarrow.parquet.read_table(written(tmp_path / "a.parquet")).to_pylist() == RECORDS
    assert values_in(written(tmp_path / "a.xlsx"))[1:] == [
        ["007", 1, 0.25, "x; y"],
        ["=1+1", None, None, None],
    ]


def test_a_spreadsheet_runs_no_text(tmp_path):
    texts = ["=1+1", "@x", "-2.5", "+a", "{=A1}", "http://a.example", "<r><t>&</t></r>", "#N/A"]
    book = openpyxl.load_workbook(written(tmp_path / "a.xlsx", texts, [texts]))
    for row in book.active.rows:
        assert [(c.value, c.data_type, c.hyperlink) for c in row] == [(t, "s", None) for t in texts]
    with written(tmp_path / "a.csv", texts, [texts]).open() as file:
        assert [row[:4] for row in csv.reader(file)] == [["'=1+1", "'@x", "-2.5", "'+a"]] * 2


def test_the_users_numbers_are_numbers_again_in_a_workbook(tmp_path):
    table = pyarrow.table({"a": [2.5], "b": ["12"], "n": [12], "id": [12345678901234567]})
    pyarrow.parquet.write_table(table, tmp_path / "in.parquet")
    columns, *rows = cells_of(tmp_path / "in.parquet")
    assert values_in(written(tmp_path / "a.xlsx", columns, rows))[1] == [
        *(2.5, "12", 12),
        "12345678901234567",
    ]


CELLS = st.text("ab1 \t\n,;|\"'=-#é<&\x01", max_size=6).map(str.strip)


@given(st.lists(st.lists(CELLS, min_size=2, max_size=2).filter(any), min_size=1))
@pytest.mark.parametrize("suffix", FORMATS)
def test_what_is_written_reads_back_equal(tmp_path_factory, suffix, rows):
    path = written(tmp_path_factory.getbasetemp() / f"written{suffix}", ["a", "b"], rows)
    assert cells_of(path) == [["a", "b"], *rows]


@pytest.mark.parametrize("packing", [".gz", ".bz2", ".xz", ".zst", ".zip"])
@pytest.mark.parametrize("suffix", FORMATS)
def test_any_format_may_be_compressed(tmp_path, suffix, packing):
    path = written(tmp_path / f"a{suffix}{packing}", ["a", "b"], [["x", "y"]])
    start = {".gz": b"\x1f\x8b", ".bz2": b"BZ", ".xz": b"\xfd7", ".zst": b"(\xb5", ".zip": b"PK"}
    assert path.read_bytes().startswith(start[packing])
    assert cells_of(path) == [["a", "b"], ["x", "y"]]


def test_a_table_with_no_rows_keeps_its_columns(tmp_path):
    assert json.loads(written(tmp_path / "a.json", rows=[]).read_text()) == []
    schema = pyarrow.parquet.read_schema(written(tmp_path / "a.parquet", rows=[]))
    assert list(map(str, schema.types[:3])) == ["string", "int64", "double"]


def test_no_column_is_lost_to_another_of_its_name(tmp_path):
    columns = added_to(["", "a", "a", "Score"], Column("score", float))
    path = written(tmp_path / "a.jsonl", columns, [["p", "q", "r", "s", 0.5]])
    expected = {"column_1": "p", "a": "q", "a_3": "r", "Score": "s", "semkin_score": 0.5}
    assert json.loads(path.read_text()) == expected


@pytest.mark.parametrize("failure", [InputError("row 9"), KeyboardInterrupt()])
@pytest.mark.parametrize("suffix", [*FORMATS, ".csv.gz"])
def test_a_failure_leaves_the_old_file(write, tmp_path, suffix, failure):
    def rows():
        yield from ROWS
        raise failure

    path = write(f"a{suffix}", "old")
    with pytest.raises(type(failure)):
        written(path, rows=rows())
    assert [(p, p.read_text()) for p in tmp_path.iterdir()] == [(path, "old")]


@pytest.mark.parametrize("suffix", FORMATS)
def test_half_a_character_is_refused(tmp_path, suffix):
    with pytest.raises(InputError, match="half a character"):
        written(tmp_path / f"a{suffix}", ["a"], [["x\ud83d"]])


@pytest.mark.parametrize(
    ("columns", "rows", "message"),
    [
        (["a"] * 16_385, [], "over 16,384 columns"),
        (["a"], [["x"]] * 3, "over 3 rows"),
        (["a"], [["\N{GRINNING FACE}" * 16_384]], "row 2 has over 32,767 characters"),
    ],
    ids=["columns", "rows", "characters"],
)
def test_what_excel_cannot_hold_is_refused(tmp_path, monkeypatch, columns, rows, message):
    monkeypatch.setattr(writer, "EXCEL_ROWS", 3)
    with pytest.raises(LimitError, match=message):
        written(tmp_path / "a.xlsx", columns, rows)
    assert not list(tmp_path.iterdir())
    assert len(values_in(written(tmp_path / "a.xlsx", ["a"], [["x" * 32_767]] * 2))) == 3


@pytest.mark.parametrize(
    ("name", "message"),
    [
        *((name, "which format") for name in ("a.txt", "a.ods", "a.xls", "a", "a.gz")),
        ("absent/a.csv", "no folder"),
        (".", "is a folder"),
    ],
)
def test_a_bad_name_is_refused_at_once(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        TableOutput(tmp_path / name, inputs=())


def test_an_input_is_known_by_any_path(write, tmp_path, monkeypatch):
    source = write("in.csv", "a,b\n")
    (tmp_path / "soft.csv").symlink_to(source)
    os.link(source, tmp_path / "hard.csv")
    monkeypatch.chdir(tmp_path)
    for name in ("in.csv", "soft.csv", "hard.csv", f"../{tmp_path.name}/in.csv"):
        with pytest.raises(InputError, match="over the input"):
            TableOutput(name, inputs=[None, source])
    with source.open("a+") as redirected, monkeypatch.context() as patch:
        patch.setattr("sys.stdin", redirected)
        patch.setattr("sys.stdout", redirected)
        for output, read in ((source, "-"), (None, source)):
            with pytest.raises(InputError, match="over the input"):
                TableOutput(output, inputs=[read])
