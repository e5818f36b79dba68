import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.samples import PAPER, draft_of, hierarchies, knowledge_of, load, scorer_of


def explicit_vector(tree, direct, weight, descendants, decay):
    """The paper's vector, an entry a concept, with one more for a virtual root."""
    size = len(tree.parent)
    above = [set() for _ in range(size)]
    for concept, parent in enumerate(tree.parent):
        if parent >= 0:
            above[concept] = above[parent] | {parent}
    below = [{other for other in range(size) if concept in above[other]} for concept in range(size)]
    heights = [
        max((len(above[d]) - len(above[c]) for d in below[c]), default=0) for c in range(size)
    ]
    vector = np.zeros(size + 1)
    vector[size] = weight * (list(tree.parent).count(-1) > 1)
    for concept in direct:
        vector[list(above[concept] | (below[concept] if descendants else set()))] = weight
    vector[list(direct)] = 1
    return vector * decay ** np.array([*heights, max(heights) + 1])


@given(hierarchies(), st.data(), st.floats(0, 1), st.booleans(), st.sampled_from([1, 0.85, 0.3]))
def test_runs_give_the_cosine_of_explicit_vectors(edges, data, weight, descendants, decay):
    knowledge = knowledge_of(draft_of(edges))
    ids = list(knowledge.whole.ids)
    sets = [data.draw(st.lists(st.sampled_from(ids), min_size=1, max_size=5)) for _ in "ab"]
    scorer = scorer_of(
        knowledge, "hct-document", weight=weight, descendants=descendants, decay=decay
    )
    encoded = scorer.encode([*map(tuple, sets)])
    score = scorer.score(encoded, encoded, np.array([0]), np.array([1]))[0]

    tree = knowledge.whole.tree
    a, b = (explicit_vector(tree, {*map(ids.index, s)}, weight, descendants, decay) for s in sets)
    assert score == pytest.approx(a @ b / np.linalg.norm(a) / np.linalg.norm(b))
    matches = scorer.explain(*map(tuple, sets)).matches
    assert sum(match.share for match in matches) == pytest.approx(score)


def test_the_papers_example(kin):
    load(kin, "paper", PAPER)
    assert kin.compare(["C3", "C4"], ["C2", "C9"], "hct", ontology="paper").score == pytest.approx(
        0.75
    )
    assert kin.compare("C3 and C4", "C2, C9", "hct", ontology="paper").score == pytest.approx(0.75)


def test_an_explanation_names_the_concepts_that_carry_the_score():
    explanation = scorer_of(knowledge_of(draft_of(PAPER)), "hct").explain("C3 C4", "C2 C9")
    reasons = {(m.left.text, m.right.text, m.relation, m.via[0].id) for m in explanation.matches}
    assert ("C4", "C2", "one is a kind of the other", "C2") in reasons
    assert {m.via[0].id for m in explanation.matches if m.relation == "shared ancestor"} == {"C1"}
    assert [word.concepts[0].id for word in explanation.right] == ["C2", "C9"]


def test_a_run_past_one_concepts_branch_is_explained_by_the_concept_above_it(local):
    load(local, "tree", "a>top b>a c>b d>a")
    for inner, other in (("b", "d"), ("d", "c")):
        matches = local.compare(["a", inner], [other], "hct", ontology="tree").matches
        assert {m.left.text for m in matches if m.relation == "shared descendants"} == {"a"}


def test_words_outside_the_tree_count_only_as_asked(wordnet):
    assert wordnet.compare("woolly dog", "a dog", "hct").score == 1
    assert "woolly" in wordnet.compare("woolly dog", "a dog", "hct").notes[0]
    assert wordnet.compare("woolly dog", "a dog", "hct", leaves=True).score < 1


def test_nothing_to_go_on_scores_zero_and_says_so(wordnet):
    result = wordnet.compare("dog", "qwzx", "hct")
    assert (result.score, result.unknown) == (0, ["qwzx"])
    assert "nothing to go on" in result.notes[0]
    assert wordnet.compare("woolly", "Woolly", "hct").score == 1


def test_documents_reproduce_the_papers_correlation(wordnet, shared_data):
    rows = [
        line.split("\t") for line in (shared_data / "report/lee50.tsv").read_text().splitlines()
    ]
    lefts, rights, ratings = zip(*rows[1:], strict=True)
    scores = wordnet.score(lefts, rights, "hct-document")
    assert np.corrcoef(scores, np.array(ratings, float))[0, 1] >= 0.54
