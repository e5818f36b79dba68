"""The facade's ways to find things by meaning: items, concepts and duplicates."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from semkin.api.collections import Bound, Collections, Names
from semkin.api.findings import Group, Groups, Hit, Hits, Neighbour, Neighbours, Pair
from semkin.api.scoring import Comparison, Given, Scoring
from semkin.api.session import restarting
from semkin.engine.arrays.tables import Bools
from semkin.engine.arrays.threads import in_threads
from semkin.engine.data.inputs import Input, members_of
from semkin.engine.errors import InputError
from semkin.engine.knowledge import browsing
from semkin.engine.knowledge.annotation import Annotation, annotations_of
from semkin.engine.knowledge.browsing import ConceptDetails, FoundConcept
from semkin.engine.measures import DEFAULT_MEASURE, measure_named
from semkin.engine.progress import track
from semkin.engine.scoring.batches import as_input, numbered
from semkin.engine.scoring.measure import Setting
from semkin.engine.search.filters import Where, chosen_by

THRESHOLD = 0.8

_K = Setting("k", 10, "The most results", low=1)
_MOST = Setting("most", 100, "The longest list")
_MIN_SCORE = Setting("min_score", 0.0, "The least score of a result")
_THRESHOLD = Setting("threshold", THRESHOLD, "The least score of two duplicates", low=0.01)
_QUERIES_A_STEP = 64


class Searching(Collections):
    def search(
        self,
        query: Given,
        collection: str,
        k: int = 10,
        measure: str | None = None,
        **options: Any,
    ) -> Hits:
        """The k items that best cover a text or a set of concepts. See `search_many`."""
        given = as_input(query, "The query")
        return self.search_many([given], collection, k, measure, **options)[0]

    def search_many(
        self,
        queries: Iterable[Given],
        collection: str,
        k: int = 10,
        measure: str | None = None,
        *,
        min_score: float = 0,
        where: Where | None = None,
        exhaustive: bool = False,
        **options: Any,
    ) -> list[Hits]:
        """The hits for each query.

        `where` keeps items by their columns: {"status": "open", "year": {">=": 2020}}.
        `exhaustive` scores every item, where an index would pick candidates.
        `options` are those of `scoring`; `combine` is "one-way" unless it is given.
        """
        from semkin.engine.search.indexes import index_of
        from semkin.engine.search.ranking import Wanted, ranked

        distinct, [places] = numbered(queries=queries)
        k, least = int(_K.parse(k)), float(_MIN_SCORE.parse(min_score))
        options = _combining(measure, "one-way") | options

        def search(_: Searching) -> list[Hits]:
            bound = self._bound(collection, measure, **options)
            scoring, stored = bound.scoring, bound.items.collection
            index = index_of(scoring.scorer, bound.items)
            wanted = Wanted(k, least, _allowed(bound, where), exhaustive)

            def answer(query: Input) -> Hits:
                hits = []
                for number, score in ranked(index, query, wanted):
                    given = bound.items.input(number)
                    comparison = Comparison(scoring, query, given, score)
                    hits.append(
                        Hit(comparison, stored.ids[number], score, given, stored.row(number))
                    )
                return Hits(hits, scoring, bound.notes, query)

            if len(distinct) == 1:
                return [answer(distinct[0])]
            starts = track(range(0, len(distinct), _QUERIES_A_STEP), "Searching", every=1)
            steps = (distinct[start : start + _QUERIES_A_STEP] for start in starts)
            return [hits for step in steps for hits in in_threads(answer, step, self.threads)]

        answers = restarting(search)(self)
        return [answers[place] for place in places.tolist()]

    @restarting
    def nearest(
        self, /, query: Given, k: int = 10, measure: str | None = None, **options: Any
    ) -> Neighbours:
        """The concepts closest to a word, concept or text; or with a `corpus`, the closest terms.

        A word stands for its common senses, and a concept is not its own neighbour.
        """
        from semkin.engine.search.nearest import nearest_concepts

        given, k = as_input(query, "The query"), int(_K.parse(k))
        is_of_corpus = options.get("corpus") and not (measure or options.get("ontology"))
        scoring = self.scoring("cooccurrence" if is_of_corpus else measure, **options)
        if scoring.measure.needs == "corpus":
            return _nearest_terms(scoring, given, k)
        ontology, found = scoring.resources.ontology.whole, []
        for concept, score in nearest_concepts(
            scoring.scorer, scoring.resources.ontology, given, k
        ):
            id, definition = ontology.ids[concept], ontology.definitions[concept]
            comparison = Comparison(scoring, given, id, score)
            found.append(Neighbour(comparison, id, ontology.label(concept), score, definition))
        return Neighbours(found, scoring, (), given)

    @restarting
    def duplicates(
        self,
        /,
        collection: str,
        threshold: float = THRESHOLD,
        measure: str | None = None,
        *,
        k: int | None = None,
        where: Where | None = None,
        exhaustive: bool = False,
        **options: Any,
    ) -> Groups:
        """Groups of items joined by scores of `threshold` or more: all, or the k tightest."""
        from semkin.engine.matching.duplicates import groups_of
        from semkin.engine.search.indexes import index_of

        least = float(_THRESHOLD.parse(threshold))
        bound = self._bound(collection, measure, **options)
        scoring, items = bound.scoring, bound.items
        if scoring.options.get("combine") == "one-way":
            raise InputError("Duplicates must match both ways. Leave out combine=one-way.")
        if least > 1 and scoring.measure.unit_range:
            raise InputError(f"No score is above 1, so give a threshold such as {THRESHOLD}.")
        index = index_of(scoring.scorer, items)
        found = groups_of(index, least, _allowed(bound, where), exhaustive, self.threads)
        ids = items.collection.ids

        def pair(a: int, b: int, score: float) -> Pair:
            comparison = Comparison(scoring, items.input(a), items.input(b), score)
            return Pair(comparison, ids[a], ids[b], score)

        shown = found if k is None else found[: int(_K.parse(k))]
        groups = (
            Group(list(map(items.collection.item, members)), [pair(*link) for link in links])
            for members, links in shown
        )
        rest = [f"There are {len(found):,} groups in all."] if len(shown) < len(found) else []
        return Groups(groups, scoring, bound.notes + rest)

    @restarting
    def annotate(self, /, text: str, ontology: Names | None = None) -> list[Annotation]:
        """The concepts that a text mentions, in order, with spans and whether each is denied."""
        if not isinstance(as_input(text, "The text"), str):
            raise InputError("annotate takes one text. Call it for each.")
        return annotations_of(self._knowledge(self._ontologies(ontology)), text)

    @restarting
    def concept(self, /, id: str, ontology: Names | None = None, most: int = 100) -> ConceptDetails:
        """All that is known of a concept. Lists stop at `most`, and their counts do not."""
        knowledge = self._knowledge(self._ontologies(ontology))
        return browsing.details_of(knowledge, str(as_input(id, "The id")), int(_MOST.parse(most)))

    @restarting
    def find_concepts(
        self, /, text: str = "", k: int = 20, ontology: Names | None = None
    ) -> list[FoundConcept]:
        """Concepts by id, name or part of a name. With no text, the roots."""
        knowledge = self._knowledge(self._ontologies(ontology))
        return browsing.find_concepts(knowledge, str(text or ""), int(_K.parse(k)))


def _combining(measure: str | None, way: str) -> dict[str, str]:
    """The `combine` setting, for a measure that has one."""
    settings = measure_named(measure or DEFAULT_MEASURE).settings
    return {s.name: way for s in settings if s.name == "combine" and way in s.choices}


def _allowed(bound: Bound, where: Where | None) -> Bools:
    searchable = bound.items.searchable
    return searchable & chosen_by(bound.opened, where) if where else searchable


def _nearest_terms(scoring: Scoring, query: Input, k: int) -> Neighbours:
    """Word vectors find the candidates, whichever measure then ranks them."""
    from semkin.engine.knowledge.corpora.vectors import vectors_of

    if scoring.resources.corpus is None:
        raise InputError("The nearest terms come from a stored corpus. Name one with --corpus.")
    wanted = k if scoring.measure.name == "cooccurrence" else 5 * k + 100
    close = vectors_of(scoring.resources.corpus).closest(" ".join(members_of(query)), wanted)
    terms = [term for term, _ in close]
    scores = scoring.score([query] * len(terms), terms)
    best = [(terms[at], float(scores[at])) for at in np.argsort(-scores, kind="stable")[:k]]
    found = (Neighbour(Comparison(scoring, query, t, s), t, t, s, "") for t, s in best if s > 0)
    return Neighbours(found, scoring, (), query)
