"""What would exhaust memory is refused, and what would collide waits."""

import gzip
from concurrent.futures import ThreadPoolExecutor

import pytest

from semkin.api import Semkin
from semkin.engine.errors import LimitError
from semkin.engine.scoring import bound
from semkin.engine.scoring.batches import LONGEST_TEXT
from semkin.loaders.collections import items
from tests.samples import THINGS, load


def test_edits_from_separate_facades_take_turns(kin):
    load(kin, "things", THINGS)
    kin.load_collection(items=["cook"], name="staff", ontology="things")

    def edit(client):
        with Semkin(kin.store.address) as own:
            own.add_items("staff", {f"{client}-a": "dog", f"{client}-b": "cook"})
            own.remove_items("staff", f"{client}-a")

    with ThreadPoolExecutor(3) as clients:
        list(clients.map(edit, "xyz"))
    assert {info["name"]: info.get("items") for info in kin.list()}["staff"] == 4


def test_a_text_or_a_set_has_a_most_characters(local, cli, tmp_path):
    load(local, "things", THINGS)
    half = "a " * (LONGEST_TEXT // 4) + "b"
    for given in (half * 2, [half, half]):
        with pytest.raises(LimitError, match="second input has over 5,000,000 characters"):
            local.compare("cook", given, "lin", ontology="things")
        with pytest.raises(LimitError, match="Input 1 of rights has over"):
            local.score(["cook"], [given], "lin", ontology="things")
    (tmp_path / "long.txt").write_text(half * 2)
    done = cli("annotate", "--file", tmp_path / "long.txt", "--ontology", "things")
    assert done.code
    assert "over 5,000,000 characters" in done.err


def test_long_inputs_are_not_all_read_at_once_for_their_unknown_words(local, monkeypatch):
    load(local, "things", THINGS)
    scoring, sizes = local.scoring("lin", ontology="things"), []
    encode = scoring.scorer.encode
    monkeypatch.setattr(scoring.scorer, "encode", lambda own: sizes.append(len(own)) or encode(own))
    long = "cook " * 50_000
    assert scoring.unknown([f"{long} qq", (long, "zz"), "xx", "dog"]) == [
        ["qq"],
        ["zz"],
        ["xx"],
        [],
    ]
    assert sizes == [1, 1, 2]


def test_a_pair_too_long_to_explain_still_has_a_score(local, monkeypatch):
    monkeypatch.setattr(bound, "MOST_EXPLAINED", 50)
    load(local, "things", THINGS)
    result = local.compare("qqq " * 10, ["zzz"] * 5, "lin", ontology="things")
    assert result.as_dict()["score"] == 0
    with pytest.raises(LimitError, match="too many to explain"):
        result.as_dict(explain=True)


@pytest.mark.parametrize("line", ["a\n", "é\r"])
@pytest.mark.parametrize("kind", ["collection", "corpus", "ontology"])
def test_a_small_archive_of_very_many_lines_is_refused(local, tmp_path, monkeypatch, kind, line):
    monkeypatch.setattr("semkin.loaders.files.ALWAYS_UNPACKED_LINES", 1000)
    load(local, "things", THINGS)
    (path := tmp_path / "many.txt.gz").write_bytes(gzip.compress(line.encode() * 200_000))
    options = {"ontology": "things"} if kind == "collection" else {}
    with pytest.raises(LimitError, match=r"many\.txt\.gz unpacks to over .* lines"):
        getattr(local, f"load_{kind}")(path, name="many", **options)


@pytest.mark.parametrize("name", ["many.txt", "many.csv"])
def test_a_collections_file_has_a_most_rows(local, tmp_path, monkeypatch, name):
    monkeypatch.setattr(items, "MOST_ROWS", 5)
    load(local, "things", THINGS)
    (tmp_path / name).write_text("text\n" + "cook\n" * 6)
    with pytest.raises(LimitError, match="over 5 rows"):
        local.load_collection(tmp_path / name, name="many", ontology="things")
