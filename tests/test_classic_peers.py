"""The classic measures against other libraries, where those are right."""

import random
from itertools import product

import networkx as nx
import pytest
from hypothesis import given
from nxontology import NXOntology

from benchmarks.peers import nltk_wordnet
from tests.classic_reference import Reference
from tests.samples import draft_of, hierarchies, knowledge_of
from tests.test_classic import scores


@given(hierarchies())
def test_information_content_agrees_with_nxontology(edges):
    edges += " c0>top other>top " + " ".join(f"{c}>top" for c in Reference(edges).concepts)
    peer = NXOntology(nx.reverse(Reference(edges).graph))
    pairs = [(a, b) for a, b in product(peer.graph, repeat=2) if a != b]
    knowledge = knowledge_of(draft_of(edges))
    for ic, metric, resnik in (
        ("seco", "intrinsic_ic", "resnik_scaled"),
        ("sanchez", "intrinsic_ic_sanchez", "resnik"),
    ):
        theirs = [peer.similarity(a, b, metric) for a, b in pairs]
        names = {"resnik": resnik, "lin": "lin"} | ({"jcn": "jiang"} if ic == "sanchez" else {})
        for ours, name in names.items():
            expected = [getattr(similarity, name) for similarity in theirs]
            assert scores(knowledge, ours, pairs, ic=ic) == pytest.approx(expected, abs=1e-9)


@pytest.fixture(scope="module")
def synset_pairs(wordnet):
    """Nouns near each other and far apart, as NLTK's synsets."""
    ids = [id for id in wordnet.scoring("path").resources.ontology.whole.ids if ".n." in id]
    draw, synset = random.Random(0), nltk_wordnet().synset
    places = [(draw.randrange(len(ids)), draw.randrange(10**power)) for power in [1, 2, 3, 5] * 100]
    return [(synset(ids[at]), synset(ids[(at + gap) % len(ids)])) for at, gap in places]


def ours(wordnet, pairs, measure):
    return wordnet.score([a.name() for a, _ in pairs], [b.name() for _, b in pairs], measure)


def test_path_agrees_with_nltk_on_nouns(wordnet, synset_pairs):
    expected = [a.path_similarity(b) for a, b in synset_pairs]
    assert ours(wordnet, synset_pairs, "path").tolist() == pytest.approx(expected)


def test_wup_agrees_with_nltk_where_each_has_one_route_to_the_root(wordnet, synset_pairs):
    pairs = [pair for pair in synset_pairs if all(len(s.hypernym_paths()) == 1 for s in pair)]
    expected = [a.wup_similarity(b) for a, b in pairs]
    assert len(pairs) > 150
    assert ours(wordnet, pairs, "wup").tolist() == pytest.approx(expected)


def test_lin_agrees_with_nltk_given_the_same_content(wordnet, synset_pairs):
    scoring = wordnet.scoring("lin", ic="counts")
    ids, content = scoring.resources.ontology.whole.ids, scoring.scorer.concepts.formula.worth
    by_id = dict(zip(ids, content.tolist(), strict=False))
    above = {s for pair in synset_pairs for x in pair for path in x.hypernym_paths() for s in path}
    table = {"n": {0: 1.0} | {s.offset(): 2.0 ** -by_id[s.name()] for s in above}}
    found = scoring.score(*([s.name() for s in side] for side in zip(*synset_pairs, strict=True)))
    assert found.tolist() == pytest.approx([a.lin_similarity(b, table) for a, b in synset_pairs])
