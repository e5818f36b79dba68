"""The documented behaviours that a fit must keep. Each has a margin, which is under 0 if broken."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from semkin.engine.measures.blend.parameters import Parameters
from tests.blend.behaviours import BANDS, CLEARLY, NEARER, RELATED, SAME, gibberish
from tests.blend.facts import DIFFERENT, ONE_FACT, SPELLINGS
from tuning.pairs import ScoredPairs
from tuning.tasks import news, rated


class Constraint(NamedTuple):
    name: str
    margin: Callable[[Parameters], float]


def _band(name: str, scores: ScoredPairs, chosen: object, low: float, high: float) -> Constraint:
    def margin(fit: Parameters) -> float:
        median = float(np.median(scores(fit)[chosen]))
        return min(median - low, high - median)

    return Constraint(name, margin)


def constraints() -> Iterator[Constraint]:
    texts, nears, fars = zip(*(case for cases in NEARER.values() for case in cases), strict=True)
    near, far = ScoredPairs(texts, nears), ScoredPairs(texts, fars)
    for at, text in enumerate(texts):
        yield Constraint(
            f"{text[:30]} / {fars[at][:30]}",
            lambda fit, at=at: near(fit)[at] - far(fit)[at] - CLEARLY,
        )
    bands = [
        *BANDS,
        *((a, b, 0, SAME - 0.001) for pairs in DIFFERENT.values() for a, b in pairs),
        *((a, b, ONE_FACT, 1.001) for a, b in SPELLINGS),
    ]
    lefts, rights, *_ = zip(*bands, strict=True)
    scores = ScoredPairs(lefts, rights)
    for at, (a, b, low, high) in enumerate(bands):
        yield _band(f"{a[:30]} / {b[:30]}", scores, at, low, high)
    unknown = ScoredPairs(*gibberish())
    yield Constraint("unknown words", lambda fit: RELATED - unknown(fit).max())

    # Correlations are blind to scale, so the typical pair must stay well inside its band.
    for name, (scores, ratings), least, most, low, high in (
        ("unrelated words", rated("men3000-third"), 0, 10, 0, RELATED - 0.1),
        ("related words", rated("men3000-third"), 30, 40, RELATED + 0.1, SAME - 0.1),
        ("synonyms", rated("simlex999-third"), 8, 10, SAME + 0.05, 1),
        ("unrelated sentences", rated("stsb-dev"), 0, 0.9, 0, RELATED - 0.1),
        ("related sentences", rated("stsb-dev"), 2, 3, RELATED + 0.1, SAME - 0.1),
        ("paraphrases", rated("stsb-dev"), 4, 5, SAME + 0.05, 1),
        ("news paraphrases", rated("msrp-train"), 1, 1, SAME + 0.03, 1),
        ("passages on two topics", news(), 0, 0, 0, RELATED - 0.2),
        ("passages of one article", news(), 2, 2, RELATED + 0.2, SAME - 0.1),
    ):
        yield _band(name, scores, (ratings >= least) & (ratings <= most), low, high)
