import io

import openpyxl
import pyarrow.parquet
import pytest

from semkin.engine.errors import InputError, LimitError
from semkin.loaders.tables.pairs import open_pairs, read_rated_pairs
from semkin.loaders.tables.reader import open_table

PAIRS = (["car", "café, au lait"], ["auto", "007"], [3.5, 1.0])


def cells_of(path, **options):
    with open_table(path, ["a", "b"], **options) as table:
        return [table.columns, *(row.cells for row in table)]


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        'a,b,score\ncar,auto,3.5\n"café, au lait",007,1\n',
        'a, b, score\r\ncar, auto, 3.5\r\n"café, au lait", 007, 1',
        "A;B;Score\ncar;auto;3,5\ncafé, au lait;007;1\n;;\n",
        "sep=;\na;b;score\ncar;auto;3,5\ncafé, au lait;007;1\n",
        "My ratings;;\n;;\nWord 1;Word 2;Human (mean)\n\ncar;auto;3,5\ncafé, au lait;007;1\n",
        "# made in May\nscore\tsentence2\tsentence1\n3.5\tauto\tcar\n1\t007\tcafé, au lait\n",
        "car\tauto\t3.5\ncafé, au lait\t007\t1\n",
        "```csv\na;b;score\ncar;auto;3.5\ncafé, au lait;007;1\nTotal;;4.5\n```\n",
        "x|y|z\ncar|auto|3.5\ncafé, au lait|007|1\n",
        ',a,b,score,\n0,car,auto,3.5,\n1,"café, au lait",007,1,\n',
        '{"a": "car", "b": "auto", "score": 3.5}\n{"b": "007", "a": "café, au lait", "score": 1}\n',
        '[{"a": "car", "b": "auto", "score": 3.5}, {"a": "café, au lait", "b": "007", "score": 1}]',
        'a\tb\tscore\ncar\tauto\t3,5\n"café, au lait"\t007\t1\n'.encode("utf-16"),
        workbook(
            notes=[["Read me"]],
            data=[["Ratings"], [], ["a", "b", "score"], *zip(*PAIRS, strict=True)],
        ),
    ],
    ids=lambda content: repr(content[:12]),
)
def test_pairs_as_people_save_them(write, content):
    assert read_rated_pairs(write("pairs", content)) == PAIRS


def test_parquet(tmp_path):
    table = pyarrow.table(dict(zip(["a", "b", "score"], PAIRS, strict=True)))
    pyarrow.parquet.write_table(table, tmp_path / "pairs.parquet")
    assert read_rated_pairs(tmp_path / "pairs.parquet") == PAIRS


def test_pairs_between_spaces(write):
    assert read_rated_pairs(write("men", "sun star 50\ncat dog 40\n")).rights == ["star", "dog"]


@pytest.mark.parametrize(
    "rows",
    [
        ["cat,dog", "left,right", "up,down"],
        ["left,right,0.2", "up,down,0.1"],
        ["mean,average,4", "cat,dog,3"],
        ["#love,#hate", "cat,dog"],
    ],
)
def test_no_pair_is_taken_for_a_header_or_a_title(write, rows):
    with open_pairs(write("pairs.csv", "\n".join(rows))) as pairs:
        assert [",".join(row.cells) for row in pairs.table] == rows


def test_batches_keep_the_other_columns(write):
    path = write("pairs.csv", "n,one,two,note\n" + "".join(f"{n},a{n},b,x\n" for n in range(500)))
    with open_pairs(path, "ONE", "3") as pairs:
        batches = list(pairs.batches(300))
    assert [len(batch.lefts) for batch in batches] == [300, 200]
    assert batches[1].rows[-1] == (501, ["499", "a499", "b", "x"])


@pytest.mark.parametrize(
    "rows",
    [
        [['"Yes," he said', "x"], ["y", "z"]],
        [['"An open quote', "x"], ['closes here"', "z"]],
        [["x", '"An open quote'], ["y", 'closes here"']],
        [['"One', 'two"'], ["y", "z"]],
        [["x", "y"]] * 300 + [['"An open quote', "x"], ["y", "z"]],
    ],
)
def test_unquoted_tsv_loses_no_row(write, rows):
    path = write("a.tsv", "\n".join(map("\t".join, [["a", "b"], *rows])))
    assert cells_of(path)[1:] == rows


def test_tsv_that_excel_quoted(write):
    path = write("a.tsv", 'a\tb\n"two\nlines"\t"say ""hi"""\nx\t"last\ncell"\n')
    assert cells_of(path)[1:] == [["two\nlines", 'say "hi"'], ["x", "last\ncell"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("a,b,score,n\n" + "x,y,1,2\n" * 300 + "x,y,1", "row 302: the file stops in the middle"),
        ("," * 30_000 + "x", "over 20,000 columns"),
        ("a,b,score\n", "no pairs"),
        ("id,text2\n1,x\n", "a=... and b=..."),
        ("b,score\nx,1\n", "a=... and b=..."),
        ("a,b,score\nx,y,1\nx,y,high\n", "row 3: the rating 'high'"),
        ("a,b,score\nx,y,nan\n", "no pairs with a rating"),
        ("a,b,score\nx,y,1\nx,y,1,5\n", "row 3: more cells"),
        ('a,b,score\nx,y,1\n"x, y,z,1\nx,y,2\n', "row 3: a cell opens"),
        ("p,q,r,n\nx,y,z,1\n", "a=... and b=... The columns are: 'p', 'q', 'r', 'n'"),
        ("a,b,first,second\nx,y,1,2\n", "rating=..."),
        ('{"a": "x", "b": "y", "score": 1}\n{"a": ', "line 2: not valid JSON"),
        (workbook(one=[["a", "b"]])[:-40], "cut short"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_errors_name_the_place(write, content, message):
    with pytest.raises(InputError, match=message):
        read_rated_pairs(write("pairs.csv", content))


def test_a_workbook_damaged_inside(write):
    content = workbook(one=[["a", number] for number in range(300)])
    start = content.index(b"sheet2.xml") + 60
    with pytest.raises(InputError, match="cannot be read as a spreadsheet"):
        cells_of(write("a.xlsx", content[:start] + b"damage" + content[start + 6 :]))


def test_a_sheet_by_name(write):
    path = write("a.xlsx", workbook(one=[["a", "b"], [1, 2.5]], two=[["a", "b"], [3, None]]))
    assert cells_of(path)[1:] == [["1", "2.5"]]
    assert cells_of(path, sheet="Two")[1:] == [["3", ""]]
    with pytest.raises(InputError, match="Did you mean 'two'"):
        cells_of(path, sheet="twoo")


def test_a_stray_far_cell_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = "a"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(LimitError, match="stray cell"):
        cells_of(tmp_path / "a.xlsx")


@pytest.mark.parametrize(("name", "count"), [("msrp-test", 1725), ("stsb-test", 1379)])
def test_public_pairs_keep_every_row(shared_data, name, count):
    assert len(read_rated_pairs(shared_data / f"report/{name}.tsv").ratings) == count


def test_ids_are_never_taken_for_ratings(write):
    with pytest.raises(InputError, match="which column holds the ratings"):
        read_rated_pairs(write("a.csv", "id,a,b\n1,car,auto\n2,cat,dog\n"))
    rated = write("b.csv", "id,a,b,verdict\n1,car,auto,4\n2,cat,dog,3\n")
    assert read_rated_pairs(rated).ratings == [4, 3]


def test_choosing_one_side_does_not_pair_it_with_itself(write):
    path = write("a.csv", "text1,text2,score\ncar,auto,4\n")
    with pytest.raises(InputError, match="which two columns"):
        read_rated_pairs(path, a="text2")
    assert read_rated_pairs(path, a="text2", b="text1") == (["auto"], ["car"], [4])
