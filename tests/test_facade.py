from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from semkin.api import Semkin
from semkin.engine.data.build import build
from semkin.engine.errors import ConflictError, InputError, LimitError, NotFoundError
from semkin.engine.scoring import batches
from tests.samples import PAPER, THINGS, draft_of, load


@pytest.mark.parametrize(
    ("a", "options", "error", "message"),
    [
        (" ", {}, InputError, "first input is empty"),
        ([], {}, InputError, "a text or a list of texts"),
        (None, {}, InputError, "not None"),
        (["dog", ""], {}, InputError, "member that is empty"),
        ("dog", {"measure": "htc"}, InputError, "no measure 'htc'.*hct-document"),
        ("dog", {"measure": "hct", "wieght": 1}, InputError, "Did you mean 'weight'"),
        ("dog", {"measure": "hct", "weight": "nan"}, InputError, "a number from 0 to 1"),
        ("dog", {"measure": "hct", "leaves": "maybe"}, InputError, "true or false"),
        ("dog", {"ontology": "wordnt"}, NotFoundError, "Did you mean 'wordnet'"),
        ("dog", {"ontology": "../up"}, InputError, "cannot name a dataset"),
        ("dog", {"corpus": "wordnet"}, InputError, "not 'corpus'"),
    ],
)
def test_a_mistake_names_its_cause(wordnet, a, options, error, message):
    with pytest.raises(error, match=message):
        wordnet.compare(a, "cat", **options)


def test_a_batch_names_the_place_of_a_mistake(wordnet):
    with pytest.raises(InputError, match="Input 2 of rights must be a text"):
        wordnet.score(["a", "b"], ["c", 2.5])
    with pytest.raises(InputError, match="2 lefts and 1 rights"):
        wordnet.score(["a", "b"], ["c"])
    with pytest.raises(InputError, match="lefts must be a list"):
        wordnet.score("ab", ["c", "d"])
    with pytest.raises(LimitError, match="Input 1 of lefts has over"):
        wordnet.score(["a" * (batches.LONGEST_TEXT + 1)], ["c"])


def test_a_batch_may_be_any_iterable_and_reports_unknown_words(wordnet):
    scores, unknown = wordnet.score(
        iter(["car", ["dog", "qwzx"]]), np.array(["automobile", "zzyq"]), "hct", details=True
    )
    assert scores.tolist() == [1, 0]
    assert unknown == [[], ["qwzx", "zzyq"]]
    assert wordnet.score([], []).shape == (0,)


def test_nothing_is_rebuilt_until_the_ontology_is_replaced(local):
    load(local, "mine", "a>b c>b")
    before = local.compare("a", "c", "hct", ontology="mine")
    assert local.scoring("hct", ontology="mine") is local.scoring("hct", ontology="mine")
    load(Semkin(), "mine", "a>c")
    assert local.compare("a", "c", "hct", ontology="mine").score > before.score
    assert before.matches[0].via[0].id == "b"


def test_sixteen_first_calls_load_wordnet_once(local, monkeypatch):
    loads = []
    monkeypatch.setattr(
        "semkin.loaders.ontologies.wordnet.database.packaged_wordnet",
        lambda: loads.append(1) or build(draft_of(THINGS)),
    )
    with ThreadPoolExecutor(16) as pool:
        scores = set(pool.map(lambda _: local.compare("cook", "pilot").score, range(16)))
    assert len(loads) == 1
    assert scores == {Semkin().compare("cook", "pilot").score}


def test_a_reader_whose_version_is_swept_starts_again(local, monkeypatch):
    load(local, "mine", "a>b c>b")
    read = local.store.read

    def replaced_just_before(dataset, kind):
        monkeypatch.setattr(local.store, "read", read)
        load(Semkin(), "mine", "x", {"x": ["a", "c"]})
        return read(dataset, kind)

    monkeypatch.setattr(local.store, "read", replaced_just_before)
    assert local.compare("a", "c", "hct", ontology="mine").score == 1


def test_copy_list_and_drop(kin, tmp_path):
    load(kin, "paper", PAPER)
    assert kin.copy("Paper", tmp_path / "other")["concepts"] == 10
    with pytest.raises(ConflictError, match="replace=True"):
        kin.copy("paper", tmp_path / "other")
    kin.drop("paper")
    assert "paper" not in [info["name"] for info in kin.list()]
    with pytest.raises(NotFoundError, match="no dataset 'paper'"):
        kin.drop("paper")
    copied = Semkin(tmp_path / "other").scoring("hct", ontology="paper").resources.ontology
    assert copied.whole.draft() == build(draft_of(PAPER)).draft()
