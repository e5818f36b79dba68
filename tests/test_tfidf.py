"""The TF-IDF baseline, and information content from a corpus."""

import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semkin.engine.errors import InputError
from tests.samples import THINGS, draft_of, knowledge_of, load, scorer_of
from tests.test_classic import scores

DEFINITIONS = {"cook": "one who makes food", "pilot": "one who flies", "dog": "a pet who eats food"}
texts = st.lists(st.sampled_from(["one", "who", "food", "pet", "qwzx", "thing"]), min_size=1)


@pytest.fixture(scope="module")
def defined():
    draft = draft_of(THINGS)
    for concept in draft.concepts:
        concept.definition = DEFINITIONS.get(concept.id, "")
    return knowledge_of(draft)


def cosine(a, b, documents):
    def vector(words):
        rarity = {
            w: math.log((1 + len(documents)) / (1 + sum(w in d for d in documents))) for w in words
        }
        return {w: (1 + math.log(n)) * (1 + rarity[w]) for w, n in Counter(words).items()}

    x, y = vector(a), vector(b)
    return sum(x[w] * y.get(w, 0) for w in x) / math.hypot(*x.values()) / math.hypot(*y.values())


@given(texts, texts)
def test_scores_are_the_cosine_with_rarity_from_the_definitions(defined, a, b):
    documents = [DEFINITIONS.get(id, id).split() for id in defined.whole.ids]
    expected = pytest.approx(cosine(a, b, documents))
    pairs = [(" ".join(a), " ".join(b)), (tuple(b), tuple(a))]
    assert scores(defined, "tfidf", pairs) == [expected] * 2
    matches = scorer_of(defined, "tfidf").explain(*pairs[0]).matches
    assert sum(match.share for match in matches) == expected


def test_stems_ids_and_texts_with_no_words():
    knowledge = knowledge_of(draft_of("X:1>X:0", {"X:1": ["Flying pets"]}))
    pairs = [("X:1", "flying pets"), ("X:1", "pet flies"), ("?!", "?!"), ("?!", "X:1")]
    assert scores(knowledge, "tfidf", pairs) == [1, 1, 1, 0]
    assert scores(knowledge, "tfidf", pairs, stem=False) == [1, 0, 1, 0]


def test_explanations_give_spans_and_unknown_words_are_named(defined):
    scorer = scorer_of(defined, "tfidf")
    [match] = scorer.explain(("dog", "good Foods"), "the food").matches
    assert (match.left.text, match.left.start, match.right.start) == ("Foods", 9, 4)
    assert scorer.unknown(scorer.encode(["the dog eats qwzx"])) == [["qwzx"]]


def test_a_named_corpus_gives_the_rarity_and_the_information_content(kin):
    load(kin, "things", THINGS)
    documents = ["a cook and a dog", "a dog", "the dog ran"]
    kin.load_corpus(texts=documents, name="notes")
    options = {"ontology": "things", "corpus": "notes"}
    expected = cosine(["dog", "cook"], ["dog"], [text.split() for text in documents])
    assert kin.compare("dog cook", "dog", "tfidf", **options).score == pytest.approx(expected)
    # One mention in four is of a person, and person holds three of the nine concepts.
    person = -math.log(0.9 / 4 + 0.1 * 3 / 9)
    assert kin.compare("cook", "pilot", "resnik", **options).score == pytest.approx(person)
    assert kin.compare("cook", "pilot", "resnik", ic="seco", **options).score == pytest.approx(0.5)

    kin.load_corpus(texts=["nothing of that kind"], name="notes", replace=True)
    with pytest.raises(InputError, match="names no concept"):
        kin.compare("cook", "pilot", "resnik", **options)
