"""Measures that need snippets and no ontology (Chen et al., and PPMI vectors)."""

from collections.abc import Callable
from functools import partial

from semkin.engine.measures.snippets.cooccurrence import CooccurrenceScorer
from semkin.engine.measures.snippets.samples import SNIPPETS
from semkin.engine.measures.snippets.scorers import AssociationScorer, CountScorer
from semkin.engine.scoring.measure import Measure, Setting

_MOST_SNIPPETS = 1_000_000
_measure = partial(Measure, needs="corpus", heeds_denial=False)


def _snippets_setting(meaning: str) -> Setting:
    return Setting("snippets", SNIPPETS, meaning, low=1, high=_MOST_SNIPPETS)


def _baseline(name: str, summary: str, formula: Callable[[int, int, int], float]) -> Measure:
    settings = (_snippets_setting("With live snippets, the results to fetch for each side"),)
    return _measure(name, summary, partial(CountScorer, formula), settings)


MEASURES = (
    _measure(
        "association",
        "Chen et al.'s cosine of association rules' confidences, for words and phrases",
        AssociationScorer,
        (
            _snippets_setting("The most snippets to take for each side"),
            Setting("min_support", 1.0, "A feature's least snippets, or below 1 its least share"),
        ),
    ),
    _measure(
        "cooccurrence",
        "The cosine of word vectors made from co-occurrence counts",
        CooccurrenceScorer,
    ),
    _baseline(
        "jaccard", "Snippets with both, over those with either", lambda a, b, n: n / (a + b - n)
    ),
    _baseline(
        "dice", "Snippets with both, over the mean of each side's", lambda a, b, n: 2 * n / (a + b)
    ),
    _baseline(
        "overlap", "Snippets with both, over the rarer side's", lambda a, b, n: n / min(a, b)
    ),
)
