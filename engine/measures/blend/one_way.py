"""`blend` with `combine=one-way`: how well an item answers a query.

The score is how much of the query the item covers. A sentence is also answered by one that says
the same. A named collection tells which concepts are rare in it, and its texts' latent topics.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel
from semkin.engine.arrays.tables import Bools, Floats, Longs
from semkin.engine.data.inputs import Input
from semkin.engine.data.ontology import NO_CONCEPT
from semkin.engine.knowledge.catalogue import Items, items_of
from semkin.engine.knowledge.information import information_content
from semkin.engine.knowledge.resources import Resources
from semkin.engine.measures.blend.alignment import WordLists, survey
from semkin.engine.measures.blend.centroids import centroid_scores
from semkin.engine.measures.blend.encoder import BlendEncoding, Blender
from semkin.engine.measures.blend.evidence import Profiles
from semkin.engine.measures.blend.explanation import PAIR, Explainer
from semkin.engine.measures.blend.likeness import is_same
from semkin.engine.measures.blend.parameters import Parameters
from semkin.engine.measures.blend.profiles import RecordArray
from semkin.engine.measures.blend.topics import LatentTopics, topics_of
from semkin.engine.measures.blend.vocabulary import vocabulary_of, weighed
from semkin.engine.measures.blend.word_pairs import is_contrary
from semkin.engine.measures.blend.words import ID, IS_DENIED, UNORDERED
from semkin.engine.scoring.measure import Explanation

SHORTEST_SENTENCE = 3
"""In content words."""


@inner
def _contradicts(a: RecordArray, b: RecordArray) -> bool:
    for i in range(len(a)):
        for j in range(len(b)):
            if is_contrary(a[i], b[j]) and is_same(a[i], b[j]):
                return True
    return False


@kernel
def sentence_pairs(
    lefts: WordLists, rights: WordLists, left: Longs, right: Longs, parameters: RecordArray
) -> tuple[Longs, Bools]:
    """For each pair: its query's content words if that is a sentence, or else 0; and whether its
    item could say the same."""
    sizes, agree = np.empty(len(left), np.int64), np.empty(len(left), np.bool_)
    for pair in range(len(left)):
        a = lefts.words[lefts.offsets[left[pair]] : lefts.offsets[left[pair] + 1]]
        b = rights.words[rights.offsets[right[pair]] : rights.offsets[right[pair] + 1]]
        size, _, own = survey(parameters[0], a)
        flags = own | survey(parameters[0], b)[2]
        sizes[pair] = size if size >= SHORTEST_SENTENCE and not flags & (ID | UNORDERED) else 0
        agree[pair] = sizes[pair] > 0 and not (flags & IS_DENIED and _contradicts(a, b))
    return sizes, agree


def paraphrase_scores(
    fit: Parameters, coverage: Floats, sizes: Any, agree: Bools,
    best_match: Callable[[Longs], Floats],
) -> tuple[Floats, Floats]:  # fmt: skip
    """From some coverage on, a higher best-match score takes over. Returns the scores, and the
    part that best-match has in each."""
    scores = np.where(sizes > 0, coverage**fit.sentence_power, coverage)
    starts = sizes / (sizes + fit.paraphrase_words)
    parts = np.minimum(1, np.maximum(0, coverage - starts) / fit.paraphrase_width) * agree
    if len(close := parts.nonzero()[0]):
        gains = np.maximum(0, best_match(close) - scores[close])
        scores[close] += parts[close] * gains
        parts[close] *= gains > 0
    return scores, parts


class OneWay(Blender):
    def __init__(self, resources: Resources) -> None:
        super().__init__(resources.ontology, resources.corpus)
        self._resources = resources

    @cached_property
    def _items(self) -> Items | None:
        collection = self._resources.collection
        return items_of(collection, self.knowledge) if collection else None

    @cached_property
    def topics(self) -> LatentTopics | None:
        if (items := self._items) is None:
            return None
        corpus = self._resources.corpus
        return items.derived(
            "topics", LatentTopics, lambda: topics_of(vocabulary_of(items, self, corpus))
        )

    @cached_property
    def _content(self) -> Floats | None:
        """Each concept's information content in the collection, if that has sets."""
        if (items := self._items) is None or not (items.collection.is_set & items.searchable).any():
            return None
        return information_content(self._resources, "collection").values

    def asking(self, lists: WordLists) -> WordLists:
        """Queries, with their concepts weighed by rarity."""
        if self._content is None:
            return lists
        words = lists.words.copy()
        _, concepts = weighed(words, Profiles(self.stored, lists.fresh))
        rarity = np.sqrt((self._content[concepts] + 1) / self.fit.usual_content)
        words["weight"] *= np.where(concepts == NO_CONCEPT, 1, rarity)
        return lists._replace(words=words)

    def parts(
        self, lefts: BlendEncoding, rights: BlendEncoding, left: Longs, right: Longs, one_way: bool
    ) -> Floats:
        lefts = BlendEncoding(self.asking(lefts.lists)) if one_way else lefts
        return super().parts(lefts, rights, left, right, one_way)

    def score(
        self,
        lefts: BlendEncoding,
        rights: BlendEncoding,
        left: Longs,
        right: Longs,
        one_way: bool = True,
    ) -> Floats:
        scores, by_centroid, _ = self._aligned(lefts, rights, left, right)
        if len(long := by_centroid.nonzero()[0]):
            pairs = lefts, rights, left[long], right[long]
            topical = centroid_scores(self.fit, self.cosines(*pairs)) * self._agreement(*pairs)
            scores[long] += by_centroid[long] * (topical - scores[long])
        return scores

    def _agreement(
        self, lefts: BlendEncoding, rights: BlendEncoding, left: Longs, right: Longs
    ) -> Floats:
        """What a long query's score keeps: less where the collection's topics part the two."""
        if (topics := self.topics) is None:
            return np.ones(len(left))
        a, b = topics.directions(lefts.lists, left), topics.directions(rights.lists, right)
        return topics.factors(self.fit, a, b)

    def _aligned(
        self, lefts: BlendEncoding, rights: BlendEncoding, left: Longs, right: Longs
    ) -> tuple[Floats, Floats, Floats]:
        """Scores by alignment, the parts that centroids give instead, and best-match's parts."""
        coverage, by_centroid = self.parts(lefts, rights, left, right, True)
        sizes, agree = sentence_pairs(lefts.lists, rights.lists, left, right, self.fit.array)

        def best_match(close: Longs) -> Floats:
            aligned, long = self.parts(lefts, rights, left[close], right[close], False)
            return np.asarray(aligned * (1 - long))

        scores, both_ways = paraphrase_scores(self.fit, coverage, sizes, agree, best_match)
        return scores, by_centroid, both_ways

    def explain(self, a: Input, b: Input) -> Explanation:
        """The score is a mixture, so each of its parts is shared out by its own matches."""
        explainer = Explainer(self, a, b)
        pair = explainer.encoded, explainer.encoded, *PAIR
        _, (by_centroid,), (both_ways,) = self._aligned(*pair)
        (size,), _ = sentence_pairs(pair[0].lists, pair[1].lists, *PAIR, self.fit.array)
        power = self.fit.sentence_power if size else 1
        explainer.add_alignment((1 - by_centroid) * (1 - both_ways), True, power)
        if both_ways:
            explainer.notes = ["The two say much the same, so they are matched both ways."]
            (_,), (long,) = self.parts(*pair, False)
            explainer.add_alignment((1 - by_centroid) * both_ways * (1 - long), False)
        if by_centroid:
            explainer.add_centroids(by_centroid, kept := self._agreement(*pair)[0])
            if kept < 0.995:
                explainer.notes.append(
                    f"The collection's latent topics part the two, which takes {1 - kept:.0%} off."
                )
        return explainer.explanation()
