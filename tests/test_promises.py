"""What every measure over an ontology promises, as its declaration states it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semkin.api import Semkin
from semkin.engine.scoring import batches

MEASURES = [measure for measure in Semkin.measures() if measure.needs == "ontology"]
WORDS = (
    "dog cats ran hot ice cream not no the of and big small quickly woolly 12 3.5 Paris US qwzx "
    "recieve decide decision , . ! 東京 café"
)
TEXTS = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=9).map(" ".join)
IDS = st.sampled_from(["dog.n.01", "run.v.01", "entity.n.01", "big.s.02"])
INPUTS = TEXTS | IDS | st.lists(TEXTS | IDS, min_size=1, max_size=3) | st.text().filter(str.strip)


@pytest.mark.parametrize("measure", MEASURES, ids=lambda measure: measure.name)
@settings(max_examples=40)
@given(pairs=st.lists(st.tuples(INPUTS, INPUTS), min_size=1, max_size=4))
def test_scores_are_finite_symmetric_in_range_and_alike_in_any_batch(wordnet, measure, pairs):
    lefts, rights = zip(*pairs, strict=True)
    scores = wordnet.score(lefts, rights, measure.name)
    assert np.isfinite(scores).all()
    assert (scores >= 0).all()
    assert wordnet.score(rights, lefts, measure.name) == pytest.approx(scores, abs=1e-6)
    for (a, b), score in zip(pairs, scores, strict=True):
        result = wordnet.compare(a, b, measure.name)
        assert result.score == pytest.approx(score, abs=1e-6)
        assert sum(match.share for match in result.matches) == pytest.approx(score, abs=1e-5)
    if measure.unit_range:
        assert (scores <= 1).all()
        assert wordnet.score(lefts, lefts, measure.name) == pytest.approx(1, abs=1e-6)


@pytest.mark.parametrize("measure", MEASURES, ids=lambda measure: measure.name)
def test_threads_and_chunks_change_no_score(wordnet, wordnet_folder, measure, monkeypatch):
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(WORDS.split(), 6)) for _ in range(200)]
    alone = Semkin(wordnet_folder, threads=1).score(texts[:100], texts[100:], measure.name)
    monkeypatch.setattr(batches, "_PAIRS_A_CHUNK", 7)
    threaded = Semkin(wordnet_folder, threads=4)
    assert threaded.score(texts[:100], texts[100:], measure.name) == pytest.approx(alone, abs=1e-6)
    repeated = threaded.score(texts[:100] * 5, texts[100:] * 5, measure.name)
    assert repeated == pytest.approx(np.tile(alone, 5), abs=1e-6)
