"""The classic measures: worked values, plain references, and hierarchies of awkward shapes."""

import math
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semkin.engine.data.draft import Name
from semkin.engine.errors import InputError
from semkin.engine.knowledge import hierarchy
from semkin.engine.knowledge.information import information_content
from semkin.engine.knowledge.ontologies import Union
from semkin.engine.knowledge.resources import Resources
from semkin.engine.measures.classic import scorer as scoring
from semkin.engine.measures.classic.words import COMBINATIONS
from tests.classic_reference import NAMES, Reference
from tests.samples import THINGS, draft_of, hierarchies, knowledge_of, load, scorer_of

STRUCTURAL = ("path", "wup", "lch", "li", "wang")
UNIT = [name for name in NAMES if name not in ("resnik", "lch")]


def scores(knowledge, measure, pairs, **settings):
    scorer = scorer_of(knowledge, measure, **settings)
    lefts, rights = (scorer.encode(side) for side in zip(*pairs, strict=True))
    return scorer.score(lefts, rights, *2 * [np.arange(len(pairs))]).tolist()


@pytest.fixture(scope="module")
def things():
    return knowledge_of(draft_of(THINGS))


@pytest.mark.parametrize(
    ("a", "b", "ancestor", "expected"),
    [
        ("cook", "pilot", "person", (1 / 3, 5 / 6, 0.5, 0.5)),
        ("cook", "dog", "organism", (1 / 4, 8 / 11, 0.2675, 0.2675)),
        ("person", "person", "person", (1, 1, 0.5, 1)),
    ],
)
def test_worked_values(things, a, b, ancestor, expected):
    for measure, value in zip(("path", "wup", "resnik", "lin"), expected, strict=True):
        assert scores(things, measure, [(a, b), (b, a)]) == pytest.approx([value] * 2, abs=5e-5)
        [match] = scorer_of(things, measure).explain(a, b).matches
        assert [concept.id for concept in match.via] == list(dict.fromkeys([a, ancestor, b]))


def test_jcn_is_finite_and_the_root_equals_itself(things):
    assert scores(things, "jcn", [("cook", "cook"), ("cook", "pilot")]) == pytest.approx([1, 0.5])
    assert scores(things, "lin", [("thing", "thing")]) == [1]


@pytest.mark.parametrize("ic", ["seco", "sanchez"])
@pytest.mark.parametrize("measure", NAMES)
def test_an_ontology_of_one_concept(measure, ic):
    pairs = [("only", "only"), ("only", "qwzx")]
    same, other = scores(knowledge_of(draft_of("only")), measure, pairs, ic=ic)
    assert same == 1 if measure in UNIT else math.isfinite(same)
    assert other == 0


@given(hierarchies(), st.sampled_from(["seco", "sanchez"]), st.sampled_from([2, 256]))
def test_concepts_score_as_in_the_plain_reference(edges, ic, longest_listed):
    reference, knowledge = Reference(edges, ic), knowledge_of(draft_of(edges))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(hierarchy, "_LONGEST_LISTED", longest_listed)
        hierarchy.hierarchy_of(knowledge)
    ids = list(knowledge.whole.ids)
    pairs = list(product(ids, ids))
    for measure in NAMES:
        expected = [reference.score(measure, *pair) for pair in pairs]
        assert scores(knowledge, measure, pairs, ic=ic) == pytest.approx(expected, abs=1e-9)
        concepts = scorer_of(knowledge, measure, ic=ic).concepts
        rows = [concepts.against_all(np.array([c], np.int32)) for c in range(len(ids))]
        assert np.concatenate(rows).tolist() == pytest.approx(expected, abs=1e-9)


@given(hierarchies(), st.sampled_from(NAMES), st.data())
def test_sets_combine_as_in_the_plain_reference(edges, measure, data):
    reference, knowledge = Reference(edges), knowledge_of(draft_of(edges))
    sets = st.lists(st.sampled_from(reference.concepts), min_size=1, max_size=5).map(tuple)
    a, b = data.draw(sets), data.draw(sets)
    for combine in COMBINATIONS:
        expected = pytest.approx(reference.combined(measure, combine, a, b), abs=1e-9)
        assert scores(knowledge, measure, [(a, b)], combine=combine) == [expected]
        explanation = scorer_of(knowledge, measure, combine=combine).explain(a, b)
        assert sum(match.share for match in explanation.matches) == expected


def test_a_word_takes_its_best_sense():
    knowledge = knowledge_of(
        draft_of(THINGS, {"dog": ["dog", "flier"], "pilot": ["pilot", "flier"]})
    )
    assert scores(knowledge, "path", [("flier", "cook"), ("flier", "dog")]) == [1 / 3, 1]
    [match] = scorer_of(knowledge, "path").explain("flier", "cooks").matches
    assert (match.left.text, match.right.text, match.similarity) == ("flier", "cooks", 1 / 3)
    assert [concept.id for concept in match.via] == ["pilot", "person", "cook"]


def test_a_text_is_the_set_of_its_content_words(things):
    pairs = [("The cook and the cooks of a dog", "pilot"), (("cook", "dog"), "pilot")]
    assert scores(things, "path", pairs) == pytest.approx([(7 / 24 + 1 / 3) / 2] * 2)


@pytest.mark.parametrize("measure", NAMES)
def test_words_outside_the_ontology_match_only_themselves(things, measure):
    [top] = scores(things, measure, [("dog", "dog")])
    pairs = [("qwzx", "Qwzx"), ("of the", "of the"), ("?!", "?!"), ("dog", "qwzx"), ("qwzx", "zz")]
    assert scores(things, measure, pairs) == [top, top, top, 0, 0]
    scorer = scorer_of(things, measure)
    assert scorer.unknown(scorer.encode(["the dog", "a qwzx"])) == [[], ["qwzx"]]


@pytest.mark.parametrize("measure", STRUCTURAL)
def test_information_content_moves_only_the_measures_that_use_it(things, measure):
    pairs = [("cook", "dog"), ("agent", "living")]
    assert scores(things, measure, pairs, ic="sanchez") == scores(things, measure, pairs)
    assert scores(things, "lin", pairs, ic="sanchez") != scores(things, "lin", pairs)


def counted(edges, counts):
    draft = draft_of(edges)
    for concept in draft.concepts:
        concept.names[0] = Name(concept.id, tagged=counts.get(concept.id, 0))
    return knowledge_of(draft)


@given(hierarchies(), st.dictionaries(st.integers(0, 11), st.integers(0, 10**6)))
def test_counts_reach_each_ancestor_once_and_content_never_falls(edges, drawn):
    reference = Reference(edges)
    counts = {c: drawn.get(int(c[1:]), 0) + (c == "c0") for c in reference.concepts}
    knowledge = counted(edges, counts)
    values = information_content(Resources(knowledge), "counts").values
    content = dict(zip(knowledge.whole.ids, values.tolist(), strict=False))
    for concept in counts:
        below = reference.below(concept)
        share = 0.9 * sum(map(counts.get, below)) / sum(counts.values())
        share += 0.1 * len(below) / len(counts)
        assert content[concept] == pytest.approx(-math.log(share), abs=1e-9)
        assert all(content[concept] < content[lower] for lower in below - {concept})


def test_concepts_that_were_never_counted_stay_in_range_and_apart():
    knowledge = counted(THINGS, {"person": 1, "dog": 3})
    pairs = list(product(knowledge.whole.ids, repeat=2))
    for (a, b), score in zip(pairs, scores(knowledge, "lin", pairs, ic="counts"), strict=True):
        assert score == 1 if a == b else 0 <= score < 1


@pytest.mark.parametrize(
    ("ic", "fix"), [("counts", "ic=.seco."), ("corpus", "corpus="), ("collection", "collection=")]
)
def test_a_model_with_nothing_to_count_says_what_it_needs(things, ic, fix):
    with pytest.raises(InputError, match=fix):
        scorer_of(things, "lin", ic=ic)


def test_a_union_joins_its_parts_at_a_virtual_root_and_keeps_their_depths(things):
    union = Union([things, knowledge_of(draft_of("red>colour blue>colour"))])
    assert scores(union, "wup", [("cook", "pilot"), ("red", "blue")]) == [5 / 6, 1 / 2]
    assert scores(union, "path", [("agent", "red")]) == [1 / 5]
    [match] = scorer_of(union, "path").explain("agent", "red").matches
    assert match.relation == "only the root above all concepts"


def related_to(knowledge, id):
    ids = np.array(list(knowledge.whole.ids))
    senses = np.flatnonzero(ids == id).astype(np.int32)
    return set(ids[hierarchy.related_to(knowledge, senses)])


def test_sharing_only_the_root_is_no_relation(things):
    assert related_to(things, "agent") == {"agent", "person", "cook", "pilot"}
    assert related_to(things, "thing") == {"thing"}
    categories = knowledge_of(draft_of("red>colour blue>colour big>size"))
    assert related_to(Union([things, categories]), "red") == {"red", "blue", "colour"}
    assert "object" not in related_to(Union([things, categories]), "agent")


def test_a_very_deep_chain():
    size = 20_000
    chain = knowledge_of(draft_of(" ".join(f"c{i + 1}>c{i}" for i in range(size - 1))))
    pairs = [(f"c{size - 1}", "c9999")]
    assert scores(chain, "path", pairs) == [1 / 10_001]
    assert scores(chain, "wup", pairs) == [2 / 3]
    assert scores(chain, "resnik", pairs) == pytest.approx([1 - math.log(10_001, size)])
    assert all(0 <= scores(chain, measure, pairs, ic="sanchez")[0] < 1 for measure in UNIT)


def test_a_ladder_with_more_routes_than_could_be_listed():
    rungs = product(range(300), "xy", "xy")
    edges = " ".join(f"{low}{rung + 1}>{high}{rung}" for rung, low, high in rungs)
    knowledge, reference = knowledge_of(draft_of(edges)), Reference(edges)
    pairs = [("x300", "y300"), ("y299", "x7"), ("x0", "y0")]
    for measure in NAMES:
        expected = [reference.score(measure, *pair) for pair in pairs]
        assert scores(knowledge, measure, pairs) == pytest.approx(expected)


def test_both_stores_give_the_worked_values(kin):
    load(kin, "things", THINGS)
    found = kin.score(["cook", "a cook"], ["pilot", "dogs"], "lin", ontology="things")
    assert found.tolist() == pytest.approx([0.5, 0.2675], abs=5e-5)


@pytest.mark.parametrize("measure", NAMES)
def test_parts_of_speech_in_wordnet(wordnet, measure):
    there, back = wordnet.score(["dog.n.01", "run.v.01"], ["run.v.01", "dog.n.01"], measure)
    assert there == back < wordnet.compare("dog.n.01", "cat.n.01", measure).score
    same, synonyms = wordnet.score(["woolly", "quickly"], ["woolly", "rapidly"], measure)
    assert same == synonyms >= 1
    apart = wordnet.compare("quickly", "huge", measure)
    assert (apart.score, apart.unknown) == (0, [])
    assert "Outside the is-a hierarchy" in apart.notes[1]


def test_words_in_wordnet(wordnet):
    assert wordnet.compare("laptop", "computer", "lin").score > 0.7
    assert wordnet.score(["Ice-Cream", "ice creams"], ["ice cream"] * 2, "path").tolist() == [1, 1]
    assert wordnet.compare("dog", "qwzx", "lin").unknown == ["qwzx"]


def test_threads_give_the_answers_of_one(wordnet):
    words = "dog cat run walk bank river money car engine tree leaf decide".split()  # noqa: SIM905
    lefts, rights = zip(*product(words, words), strict=True)
    expected = wordnet.score(lefts, rights, "wup").tolist()
    with ThreadPoolExecutor(8) as pool:
        found = pool.map(lambda _: wordnet.score(lefts, rights, "wup").tolist(), range(32))
    assert list(found) == [expected] * 32


def test_a_denied_word_matches_only_denied_words(things):
    pairs = [("no dog", "dog"), ("no dog", "denies dogs"), ("no cook", "without a pilot")]
    assert scores(things, "path", pairs) == [0, 1, 1 / 3]
    explanation = scorer_of(things, "path").explain("a cook and no dog", "dog")
    assert [(word.text, word.denied) for word in explanation.left] == [
        ("cook", False),
        ("dog", True),
    ]
    assert [match.left.text for match in explanation.matches] == ["cook"]


@given(hierarchies(most=25), st.sampled_from(["seco", "sanchez"]), st.data())
def test_the_search_in_long_texts_finds_what_trying_every_pair_finds(edges, ic, data):
    ids, words = Reference(edges).concepts, ["ant", "bee", "cow", "elk", "fox", "gnu", "hen"]
    names = {id: [data.draw(st.sampled_from([id, *words]))] for id in ids}
    knowledge = knowledge_of(draft_of(edges, names))
    members = st.sampled_from([*ids, *words, "qwzx", "no ant", "no bee", "no qwzx"])
    sets = st.lists(members, min_size=1, max_size=6).map(tuple)
    pairs = data.draw(st.lists(st.tuples(sets, sets), min_size=1, max_size=4))
    combine = data.draw(st.sampled_from(COMBINATIONS))
    for measure in NAMES:
        expected = scores(knowledge, measure, pairs, ic=ic, combine=combine)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(scoring, "_MOST_PAIRS_OF_WORDS", 1)
            found = scores(knowledge, measure, pairs, ic=ic, combine=combine)
            matches = (
                scorer_of(knowledge, measure, ic=ic, combine=combine).explain(*pairs[0]).matches
            )
        assert found == pytest.approx(expected, abs=1e-9)
        assert sum(match.share for match in matches) == pytest.approx(expected[0], abs=1e-9)


@pytest.mark.parametrize("measure", NAMES)
def test_long_documents_score_as_if_every_pair_of_words_were_tried(wordnet, monkeypatch, measure):
    definitions = wordnet.scoring(measure).resources.ontology.whole.definitions
    a, b = (" ".join(map(definitions.__getitem__, range(at, 100_000, 2000))) for at in (1, 1000))
    searched = wordnet.compare(a, b, measure).score
    monkeypatch.setattr(scoring, "_MOST_PAIRS_OF_WORDS", 10**9)
    assert searched == pytest.approx(wordnet.compare(a, b, measure).score, abs=1e-12)


def test_an_item_of_a_collection_counts_once_for_each_concept_above_it(kin):
    load(kin, "things", THINGS)
    items = {"1": ["cook", "pilot"], "2": ["dog"], "3": "a dog and no cook", "4": "dogs"}
    kin.load_collection(items=items, name="crew", ontology="things")
    options = {"ontology": "things", "collection": "crew", "ic": "collection"}
    person = -math.log(0.9 / 4 + 0.1 * 3 / 9)
    assert kin.compare("cook", "pilot", "resnik", **options).score == pytest.approx(person)
    kin.remove_items("crew", ["2", "4"])
    person = -math.log(0.9 / 2 + 0.1 * 3 / 9)
    assert kin.compare("cook", "pilot", "resnik", **options).score == pytest.approx(person)
