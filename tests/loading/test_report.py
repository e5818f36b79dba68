"""A load says what it used and left, and refuses an option that had no say."""

import json
import shutil
from pathlib import Path

import pytest

from semkin.engine.errors import InputError
from tests.loading.documents import CARS, LMF, PREFIXES

TABLE = "id,name,parent,price\n1,pet,,0\n2,dog,1,5\n"
NESTED = json.dumps({"name": "pet", "icon": "p", "children": [{"name": "dog", "icon": "d"}]})
GRAPH = {"nodes": [{"id": "a", "size": 1}, {"id": "b"}]}
GRAPH["links"] = [{"source": "a", "target": "b", "type": "is_a", "weight": 2}]


@pytest.mark.parametrize(
    ("name", "content", "used", "left"),
    [
        ("a.csv", TABLE, "'id' as ids, 'name' as labels, 'parent' as parents, rows (2)", "'price'"),
        ("a.txt", "# v2\npet\n  dog\n", "lines (2)", "comments and headings (1)"),
        ("a.json", NESTED, "'name' (2), 'children' (1)", "'icon' (2)"),
        ("a.json", json.dumps(GRAPH), "edges (1)", "'size' (1), 'weight' of edges (1)"),
        (
            "a.json",
            json.dumps({"edition": 2, "terms": [{"name": "dog", "parent": "pet"}]}),
            "'parent' as parents",
            "'edition'",
        ),
        (
            "a.obo",
            "[Term]\nid: X:1\nxref: Y:1\nxref: Y:2\n[Instance]\nid: I:1\n",
            "id (1)",
            "xref (2), [Instance] stanzas (1)",
        ),
        (
            "a.ttl",
            PREFIXES + ":A rdfs:subClassOf :B; owl:disjointWith :C . :rex a :A .",
            "rdfs:subClassOf (1)",
            "owl:disjointWith (1), A resources (1)",
        ),
        ("a.xml", LMF.replace("<Count>", "<Tag/><Count>"), "Synset (3)", "Tag (1)"),
    ],
)
def test_what_was_used_and_left(local, write, name, content, used, left):
    report = local.load_ontology(write(name, content), dry_run=True)
    assert used in report["used"][0]
    assert f"{name}: not used: {left}" in "\n".join(report["notes"])


def test_the_command_line_prints_both(cli, write):
    printed = cli("load", "ontology", write("a.csv", TABLE), "--dry-run").err
    assert "a.csv, as a table: 'id' as ids" in printed
    assert "not used: 'price'. To use a column, name it with --label" in printed


def test_a_long_report_is_cut(load):
    loaded = load("a.obo", "[Term]\nid: X:1\n" + "".join(f"tag{n}: x\n" for n in range(500)))
    assert loaded.notes.endswith("tag19 (1) and 480 more.")


@pytest.mark.parametrize(
    ("name", "content", "option", "value"),
    [
        ("a.obo", CARS["a.obo"], "parent", "is_a"),
        ("a.obo", CARS["a.obo"], "repeated_names", "same"),
        ("a.ttl", CARS["a.ttl"], "header", False),
        ("a.xml", LMF, "label", "lemma"),
        ("a.csv", TABLE, "direction", "up"),
        ("a.csv", TABLE, "node_label", "Pet"),
        ("a.csv", "child,parent\ndog,pet\n", "repeated_names", "distinct"),
        ("a.txt", "pet\n  dog\n", "flat", True),
        ("a.json", NESTED, "synonyms", "nicknames"),
        ("a.json", json.dumps(GRAPH), "direction", "down"),
    ],
)
def test_an_option_that_does_not_apply(load, name, content, option, value):
    with pytest.raises(InputError, match=rf"{option}=\.\.\. does not apply to .*{name}, read as"):
        load(name, content, **{option: value})


def test_an_option_need_apply_to_only_one_file(read, write):
    files = write("a.obo", CARS["a.obo"]), write("a.csv", "id,what,under\nP,pedal,X:1\n")
    assert "pedal>part" in read(*files, label="what", parent="under").labelled


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="needs the list of open files")
def test_no_wordnet_file_is_open_when_its_copy_is_deleted(read, tmp_path, monkeypatch):
    for part in ("noun", "verb", "adj", "adv"):
        for kind in ("data", "index"):
            (tmp_path / f"{kind}.{part}").touch()
    (tmp_path / "data.noun").write_text("00000000 03 n 01 dog 0 000 | barks\n")
    (tmp_path / "index.noun").write_text("dog n 1 0 1 0 00000000\n")
    still_open, delete = [], shutil.rmtree

    def checked(folder, **options):
        files = [link.resolve() for link in Path("/proc/self/fd").iterdir()]
        still_open.append([file for file in files if file.parent == Path(folder).resolve()])
        delete(folder, **options)

    monkeypatch.setattr(shutil, "rmtree", checked)
    read(tmp_path)
    assert still_open == [[]]
