"""The concepts, or a corpus's terms, that are closest to a query."""

import pytest

from tests.search.samples import ids


@pytest.mark.parametrize("measure", ["blend", "lin"])
def test_common_senses_come_first(wordnet, measure):
    found = wordnet.nearest("dog", 20, measure)
    assert (len(found), found[0].id) == (20, "dog.n.01")
    for near in found:
        above = {ancestor.id for ancestor in wordnet.concept(near.id).ancestors}
        assert "animal.n.01" in above | {near.id}, near.id
        again = wordnet.compare("dog", near.id, found.measure, **found.settings)
        assert near.score == pytest.approx(again.score)


def test_a_rare_sense_can_be_asked_for_and_a_text_too(wordnet):
    assert "catch.n.06" in ids(wordnet.nearest("pawl.n.01"))
    assert "violinist.n.01" in ids(wordnet.nearest("a musician who plays the violin"))


def test_neighbours_cross_parts_of_speech(wordnet):
    assert "artistic.a.01" in ids(wordnet.nearest("art.n.01", 20))
    assert len(wordnet.nearest("hot.a.01", 20)) == 20


def test_a_concept_is_not_its_own_neighbour_but_is_its_names(clinic):
    for measure in ("blend", "lin", "hct"):
        found = ids(clinic.nearest("F:2", 3, measure, ontology="findings"))
        assert "F:3" in found
        assert "F:2" not in found
        assert ids(clinic.nearest("fit", 1, measure, ontology="findings")) == ["F:2"]


def test_an_unknown_word_has_no_neighbours(local_clinic):
    found = local_clinic.nearest("qwzx", ontology="findings")
    assert (found, found.unknown) == ([], ["qwzx"])


def test_a_corpus_gives_terms(local):
    texts = [f"{drink} is a hot drink served in a cup" for drink in ("tea", "coffee")] * 9
    texts += [f"{car} has four wheels and an engine" for car in ("truck", "sedan")] * 9
    local.load_corpus(texts=[f"{text} {at}" for at, text in enumerate(texts)], name="talk")
    found = ids(local.nearest("tea", 3, corpus="talk"))
    assert "coffee" in found
    assert not {"tea", "truck", "sedan"} & set(found)
