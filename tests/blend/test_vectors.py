"""What pretrained word vectors add to `blend`, and where the ontology overrules them."""

import numpy as np
import pytest

from tests.blend.behaviours import RELATED, SAME
from tests.blend.texts import FERRY, HARBOUR
from tests.samples import load

PAIRS = [
    ("smartphone", "mobile phone"),
    ("madhouse", "aardwolf"),
    ("My iphone keeps crashing", "The smartphone app freezes"),
    ("She uploaded a selfie at the wadi", "He posted a photo of the oasis"),
    (HARBOUR, FERRY),
]


def by_vectors(result):
    return sum(match.share for match in result.matches if "pretrained vectors" in match.relation)


@pytest.mark.parametrize(("a", "b"), [("smartphone", "cellphone"), ("covid", "coronavirus")])
def test_they_relate_words_that_wordnet_lacks(wordnet, a, b):
    result = wordnet.compare(a, b)
    assert wordnet.compare(a, b, vectors=False).score < RELATED < result.score
    assert [match.relation for match in result.matches] == ["close in pretrained vectors"]
    assert a in result.unknown


@pytest.mark.parametrize(("a", "b"), PAIRS[2:])
def test_their_shares_are_named_and_add_up(wordnet, a, b):
    result, plain = wordnet.compare(a, b), wordnet.compare(a, b, vectors=False)
    assert 0 < by_vectors(result) < result.score
    assert sum(match.share for match in result.matches) == pytest.approx(result.score)
    assert by_vectors(plain) == 0


def test_a_score_is_the_same_either_way_round_and_in_any_batch(wordnet):
    lefts, rights = zip(*PAIRS, strict=True)
    alone = [[wordnet.compare(a, b).score for a in lefts] for b in rights]
    assert np.allclose(wordnet.matrix(rights, lefts), alone, atol=1e-6)
    assert np.allclose(wordnet.score(lefts, rights), np.diag(alone), atol=1e-9)


def test_two_long_texts_are_not_alike_for_their_length(wordnet):
    definitions = wordnet.scoring().resources.ontology.whole
    by_kind = {"noun.plant": [], "verb.communication": []}
    for kind, definition in zip(definitions.categories, definitions.definitions, strict=True):
        by_kind.get(kind, []).append(definition)
    a, b = (". ".join(texts[:1500]) for texts in by_kind.values())
    assert wordnet.compare(a, b).score < wordnet.compare(a, b, vectors=False).score + 0.02


def test_the_users_own_synonyms_win(local):
    load(local, "parts", "a>part b>part", {"a": ["widget", "banana"], "b": ["gadget"]})
    same, other = local.score(
        ["the widget broke"] * 2, ["the banana broke", "the gadget broke"], ontology="parts"
    )
    assert same == pytest.approx(1)
    assert other < SAME


def test_a_taxonomy_alone_meets_words_that_it_lacks(small):
    near, far = small.score(["latte"] * 2, ["coffee", "sandwich"], ontology="menu")
    assert near > far
    assert near > small.compare("latte", "coffee", ontology="menu", vectors=False).score + 0.1


def test_other_languages_go_without(local, tmp_path):
    (path := tmp_path / "tiere.ttl").write_text(
        """@prefix s: <http://www.w3.org/2004/02/skos/core#> .
        <urn:a> a s:Concept; s:prefLabel "Tier"@de .
        <urn:b> a s:Concept; s:prefLabel "Hund"@de; s:broader <urn:a> .
        """
    )
    local.load_ontology(path, name="tiere", language="de")
    sides = ["Der Hund bellt im Haus", "Gift"], ["Das Tier ist im Garten", "present"]
    scores = local.score(*sides, ontology="tiere")
    assert scores[0] > 0
    assert scores.tolist() == local.score(*sides, ontology="tiere", vectors=False).tolist()


def test_words_of_another_script_are_not_all_alike(wordnet):
    assert wordnet.score(["холодильник", "猫"], ["государство", "犬"]).max() < 0.1
