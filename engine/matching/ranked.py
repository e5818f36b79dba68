"""All that matching asks of the ranking: many texts' best items, pairs' scores, and why."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semkin.engine.arrays.tables import ABSENT, Bools, Floats, Ints, Longs, Ragged, owners_of
from semkin.engine.knowledge.catalogue import Catalogue
from semkin.engine.measures.blend.ranking.encoding import RankEncoding
from semkin.engine.measures.blend.ranking.passages import LABEL, bundle_of
from semkin.engine.measures.blend.ranking.ranker import Ranker
from semkin.engine.measures.blend.ranking.vocabulary import CONCEPT, MINOR, NEGATED, NO_TERM
from semkin.engine.search.blend_index import BlendIndex
from semkin.engine.search.indexes import index_of
from semkin.engine.search.ranking import Wanted

_FAIR_MATCH = 0.3
_MOST_MATCHED, _MOST_MISSED = 4, 2
_PAIRS_A_STEP = 2000


class Best(NamedTuple):
    """By text and rank. A short row is filled with `ABSENT` items, which score 0."""

    items: Ints
    scores: Floats


def best_items(
    ranker: Ranker, catalogue: Catalogue, allowed: Bools, texts: Sequence[str], k: int, sure: int,
    threads: int,
) -> Best:  # fmt: skip
    """An empty text has none. Each distinct text is ranked once."""
    places = {text: at for at, text in enumerate(dict.fromkeys(filter(None, texts)))}
    items = np.full((len(places) + 1, k), ABSENT, np.int32)
    scores = np.zeros(items.shape)
    if places and allowed.any():
        wanted = Wanted(k, 0, allowed, sure=sure)
        found = index_of(ranker, catalogue).rank(list(places), wanted, threads)
        owners = owners_of(found.offsets)
        cells = owners, np.arange(len(owners)) - found.offsets[owners]
        items[cells], scores[cells] = found.items, found.scores
    rows = np.array([places.get(text, -1) for text in texts], np.int64)
    return Best(items[rows], scores[rows])


def scores_of(ranker: Ranker, lefts: Sequence[str], rights: Sequence[str]) -> Floats:
    """Of pairs of texts or ids."""
    if not lefts:
        return np.empty(0)
    (asked, left), (offered, right) = _encoded(ranker, lefts), _encoded(ranker, rights)
    return ranker.score(asked, offered, left, right)


def _encoded(ranker: Ranker, texts: Sequence[str]) -> tuple[RankEncoding, Longs]:
    places = {text: at for at, text in enumerate(dict.fromkeys(texts))}
    return ranker.encode(list(places)), np.array([places[text] for text in texts])


def reasons_for(
    ranker: Ranker, catalogue: Catalogue, texts: Sequence[str], items: NDArray[np.integer]
) -> list[str]:
    """For each text and its item, a line with the words that matched best, and those that did not.

    It is many times quicker than explaining each pair in full.
    """
    if not texts:
        return []
    index = index_of(ranker, catalogue)
    assert isinstance(index, BlendIndex)
    asked, places = _encoded(ranker, texts)
    steps = (slice(at, at + _PAIRS_A_STEP) for at in range(0, len(texts), _PAIRS_A_STEP))
    return [
        reason
        for step in steps
        for reason in _reasons(ranker, asked, places[step], index.items, items[step].astype("i4"))
    ]


def _reasons(
    ranker: Ranker, asked: RankEncoding, places: Longs, offered: RankEncoding, items: Ints
) -> list[str]:
    queries, passages = ranker.queries(asked, places), offered.passages
    asking, pairs = queries.asking, Ragged(np.arange(len(items) + 1), items)
    links = ranker.all_links(queries, offered, pairs)
    names, partners = ranker.partners(queries, offered, pairs, links)
    linked = np.flatnonzero(partners.asked["match"] > 0)
    numbers = partners.asked["link"][linked]
    forward = links.links.records["forward"][numbers]
    is_fair = forward >= _FAIR_MATCH
    linked, best = linked[is_fair], links.evidence[numbers[is_fair]]
    left, right, worth = (
        asking.terms[:, 0].copy(),
        np.zeros(len(asking.terms), int),
        asking.weights.copy(),
    )
    left[linked], right[linked] = best["asked"], best["found"]
    worth[linked] *= forward[is_fair]

    telling = np.flatnonzero(asking.flags & MINOR == 0)
    telling = telling[np.argsort(-worth[telling], kind="stable")]
    lefts, rights = (
        _written(ranker, asked, left[telling]),
        _written(ranker, offered, right[telling]),
    )
    matched: dict[int, dict[str, None]] = defaultdict(dict)
    missed: dict[int, dict[str, None]] = defaultdict(dict)
    for pair, a, b in zip(owners_of(asking.offsets)[telling].tolist(), lefts, rights, strict=True):
        (matched if b else missed)[pair][a if b in ("", a) else f"{a} ~ {b}"] = None

    def line(pair: int, name: int) -> str:
        parts = [*matched[pair]][:_MOST_MATCHED] or ["only loosely alike"]
        if asking.keys[pair] == passages.keys[name]:
            return "the same words" if passages.roles[name] == LABEL else "one of its synonyms"
        if lacking := [*missed[pair]][:_MOST_MISSED]:
            parts.append(f"nothing for {', '.join(lacking)}")
        if passages.roles[name] != LABEL:
            bundle = bundle_of(ranker.knowledge.whole, int(items[pair]))
            parts.insert(0, f'as "{bundle[name - passages.inputs[items[pair]]][1]}"')
        return "; ".join(parts)

    return [line(pair, name) for pair, name in enumerate(names.tolist())]


def _written(ranker: Ranker, encoded: RankEncoding, terms: NDArray[np.integer]) -> list[str]:
    vocabulary = encoded.vocabulary

    def write(term: int) -> str:
        if vocabulary.flags[term] & CONCEPT:
            return ranker.knowledge.whole.label(vocabulary.concepts[term]).casefold()
        return "no " * bool(vocabulary.flags[term] & NEGATED) + vocabulary.text(term)

    texts = {term: write(term) for term in np.unique(terms).tolist()} | {NO_TERM: ""}
    return [texts[term] for term in terms.tolist()]
