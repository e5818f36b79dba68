"""Corpora from files, folders, tables and ontologies; appending; and loads that fail."""

import gzip
import json
import subprocess
import sys
import textwrap

import pyarrow.parquet
import pytest

from semkin.api import SemkinError
from semkin.engine.errors import ConflictError, InputError, LimitError
from semkin.engine.progress import reporting_to
from tests.corpus.samples import KITCHEN, PAPER, pair_counts, whole
from tests.stores import flattened

TWO = ["Cats purr, dogs bark.", "Café au lait."]


def written(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    data = content if isinstance(content, bytes) else content.encode()
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path


def snippets_of(kin, *files, **options):
    kin.load_corpus(*files, name="c", replace=True, **options)
    corpus = whole(kin, "c")
    return [corpus.snippet(number) for number in range(len(corpus))]


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.txt", " ".join(TWO), {}),
        ("a.txt.gz", "\r\n\r\n---\r\n".join(TWO), {}),
        ("a.txt", "\n".join(TWO).encode("utf-16"), {}),
        ("a.csv", f'id,Text\n1,"{TWO[0]}"\n2,\n3,{TWO[1]}\n', {}),
        ("a.csv", f"Survey\n\nid;answer\n1;{TWO[0]}\n2;{TWO[1]}\n", {"text": "answer"}),
        ("a.tsv.gz", f"title\tstory\n{TWO[0]}\t{TWO[1]}\n", {"text": ["title", "story"]}),
        ("a.tsv", f"1\t{TWO[0]}\n2\t{TWO[1]}\n", {"text": 2}),
        ("a.jsonl", "\n".join(json.dumps({"id": 1, "body": text}) for text in TWO), {}),
    ],
)
def test_each_format_gives_the_same_snippets(local, tmp_path, name, content, options):
    found = snippets_of(local, written(tmp_path / name, content), **options)
    assert [snippet.text for snippet in found] == TWO


def test_a_tables_report_names_what_was_used_and_left(local, tmp_path):
    table = "id,text,reply\n1,Cats purr.,They do so when they are fed.\n2,,\n"
    notes = "\n".join(local.load_corpus(written(tmp_path / "a.csv", table), name="c")["notes"])
    assert "1 of 2 rows; text from 'text'; left out 'id', 'reply'." in notes
    assert "more text in 'reply'" in notes
    assert "want of a text (row 3)" in notes


def test_parquet(local, tmp_path):
    pyarrow.parquet.write_table(pyarrow.table({"id": [7, 8], "text": TWO}), tmp_path / "a.parquet")
    found = snippets_of(local, tmp_path / "a.parquet")
    assert found == [(TWO[0], "a.parquet:1"), (TWO[1], "a.parquet:2")]


@pytest.mark.parametrize(("split", "count"), [("sentences", 3), ("lines", 2), ("rows", 1)])
def test_splits(local, tmp_path, split, count):
    file = written(tmp_path / "a.csv", 'id,text\n1,"One. Two.\nThree."\n')
    assert len(snippets_of(local, file, split=split)) == count


def test_wrapped_prose_is_joined_and_a_list_is_not(local, tmp_path):
    prose = [f"The ship number {n} sailed far over the grey and stormy sea." for n in range(20)]
    file = written(tmp_path / "a.txt", "Title\n\n" + textwrap.fill(" ".join(prose), 72))
    assert [snippet.text for snippet in snippets_of(local, file)] == ["Title", *prose]
    titles = [f"printer number {n} does not print on the second floor" for n in range(20)]
    file = written(tmp_path / "a.txt", "\n".join(["Tickets", *titles]))
    assert len(snippets_of(local, file)) == 21


def test_a_folder_is_read_in_order_and_what_is_skipped_is_named(local, tmp_path):
    files = {"b.txt": "\nBee.", "a/z.csv": "text\nZed.", ".git/x.txt": "No.", "c.png": b"\x89PNG"}
    for name, content in (files | {"empty.txt": ""}).items():
        written(tmp_path / "docs" / name, content)
    heard = []
    with reporting_to(lambda *progress: heard.append(progress)):
        report = local.load_corpus(tmp_path / "docs", name="first")
    assert report["notes"] == [
        f"{tmp_path / 'docs/a/z.csv'}: 1 row; text from 'text'.",
        "Skipped, as neither text nor a table: docs/c.png.",
        "No words were found in docs/empty.txt.",
    ]
    assert ("Reading text", 5, 14) in heard
    found = snippets_of(local, tmp_path / "docs")
    assert found == [("Bee.", "docs/b.txt:2"), ("Zed.", "docs/a/z.csv:2")]


def test_an_ontologys_definitions(cli, local, tmp_path):
    table = "id,label,parent,definition\n1,animal,,a living thing\n2,dog,1,a pet\n3,cat,1,\n"
    local.load_ontology(written(tmp_path / "zoo.csv", table), name="zoo")
    assert cli("load", "corpus", "--from-ontology", "zoo").out.startswith("Loaded zoo-definitions")
    corpus = whole(local, "zoo-definitions")
    assert (len(corpus), corpus.snippet(1)) == (2, ("dog: a pet", "zoo/2"))
    local.load_ontology(written(tmp_path / "bare.csv", "child,parent\ndog,animal\n"), name="bare")
    assert "no definitions" in cli("load", "corpus", "--from-ontology", "bare").err


def test_appending_equals_loading_at_once_and_needs_no_old_file(kin, tmp_path):
    first = written(tmp_path / "first.txt", "\n".join(KITCHEN[::2]))
    second = written(tmp_path / "second.txt", "\n".join(KITCHEN[1::2]))
    kin.load_corpus([first, second], name="once")
    kin.load_corpus(first, name="twice", append=True)
    first.unlink()
    assert kin.load_corpus(second, name="twice", append=True)["added"] == len(KITCHEN[1::2])
    assert flattened(whole(kin, "twice")) == flattened(whole(kin, "once"))


def test_a_source_is_never_counted_twice(kin, tmp_path):
    file = written(tmp_path / "log.txt", "Disk full. Disk full.\n")
    copy = written(tmp_path / "copy.txt.gz", "Disk full. Disk full.\r\n")
    loaded = kin.load_corpus(file, copy, name="c")
    assert loaded["snippets"] == 2
    for source, split in ((file, "sentences"), (copy, "lines")):
        again = kin.load_corpus(source, name="c", append=True, split=split)
        assert (again["added"], again["version"]) == (0, loaded["version"])
        assert again["notes"] == [f"Text that was there already was left out of {source.name}."]
    written(file, "Disk full. Disk full.\nFan broken. Disk full.\n")
    assert kin.load_corpus(file, name="c", append=True)["added"] == 2
    assert kin.load_corpus(file, name="c", append=True)["added"] == 0
    for added in (1, 0):
        assert kin.load_corpus(texts=["Disk full."], name="c", append=True)["added"] == added
    assert pair_counts(whole(kin, "c")) == {frozenset(("disk", "full")): 4}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("bad.jsonl", '{"text": "a"}\n{"text": \n', "bad.jsonl, line 2: not valid JSON"),
        ("bad.csv", "id,size\n1,2\n", "bad.csv: which column holds the text.*text="),
        ("bad.txt", "Café.\n".encode() * 20_000 + b"Caf\xe9.\n", "bad.txt, line 20001: not utf-8"),
        ("bad.bz2", b"BZh91AY&SY broken", "bad.bz2 is cut short or damaged"),
        ("bad.txt", bytes(range(256)) * 4, "bad.txt is not text"),
        ("bad.pdf", "%PDF-1.4", "bad.pdf is not plain text"),
        ("missing.txt", None, "missing.txt: there is no such file"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_named_and_changes_nothing(local, tmp_path, name, content, message):
    local.load_corpus(texts=PAPER, name="c")
    before = local.info("c")
    good, bad = written(tmp_path / "good.txt", "Fine."), tmp_path / name
    if content:
        written(bad, content)
    for how in ("append", "replace"):
        with pytest.raises(InputError, match=message):
            local.load_corpus(good, bad, name="c", **{how: True})
    assert local.info("c") == before


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"texts": ["a"], "name": "taken"}, ConflictError, "append=True or replace=True"),
        ({"texts": ["a"], "append": True, "replace": True}, InputError, "Give one"),
        ({"texts": ["a"], "name": None}, InputError, "name="),
        ({}, InputError, "Give one source"),
        ({"texts": "one string"}, InputError, "list of strings"),
        ({"texts": ["a", None]}, InputError, "Text 2 must be a string"),
        ({"texts": ["", "?!"]}, InputError, "no words"),
        ({"texts": ["a"], "text": "body"}, InputError, "text=... is for a table"),
        ({"texts": ["a"], "snippets": 5}, InputError, "snippets=... is for a search service"),
        ({"texts": []}, InputError, "no words"),
        ({"texts": ["a"], "split": "line"}, InputError, "Did you mean 'lines'"),
        ({"texts": ["a"], "language": "German"}, InputError, "such as en or de"),
        ({"texts": ["a"], "name": "taken", "append": True, "language": "de"}, InputError, "is en"),
        ({"texts": ["a " * 60_000], "split": "rows"}, LimitError, "text:1 has over 100,000"),
    ],
)
def test_mistakes(local, options, error, message):
    local.load_corpus(texts=PAPER, name="taken")
    with pytest.raises(error, match=message):
        local.load_corpus(**{"name": "new"} | options)
    assert [info["name"] for info in local.datasets()] == ["taken"]


def test_texts_given_as_paths_are_refused_with_the_mend(local):
    with pytest.raises(InputError, match="pass text as texts="):
        local.load_corpus(["a long text " * 100], name="c")


KILLED_APPEND = """
import os, sys
from semkin.api import Semkin
from semkin.engine.progress import reporting_to

def die_halfway(stage, *_):
    if "CO_OCCURS" in stage:
        os._exit(9)

os.fsync = lambda _: os._exit(9)  # The local store dies with its new file written.
with reporting_to(die_halfway):
    Semkin(sys.argv[1]).load_corpus(texts=["1 2 3", "1 2 4"], name="c", append=True)
"""


def test_a_killed_append_leaves_the_corpus_as_it_was(kin):
    kin.load_corpus(texts=PAPER, name="c")
    before = kin.info("c")
    assert subprocess.run([sys.executable, "-c", KILLED_APPEND, kin.store.address]).returncode == 9
    assert kin.store.find("c", fresh=True).version == before["version"]
    assert kin.compare("1", "2", "jaccard", corpus="c").score == 2 / 7
    assert kin.load_corpus(texts=["1 2 3"], name="c", append=True)["snippets"] == 8


def test_text_stays_text(kin):
    texts = ["'}) DETACH DELETE n // $rows", "nul\0 \\u0027 `x` 猫 🐈", "long" * 5000 + " word"]
    assert [s.text for s in snippets_of(kin, texts=texts, split="rows")] == texts
    assert kin.compare("long" * 5000, "word", "jaccard", corpus="c").score == 1
    with pytest.raises(SemkinError, match="No snippet"):
        kin.rules("'}) RETURN 1 //", "c")
