"""The facade's main job: how alike two inputs are, for one pair or many."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Literal, overload

from semkin.api.scoring import Comparison, Given, Scores, Scoring
from semkin.api.session import WORDNET, Session, restarting
from semkin.engine.arrays.tables import Floats
from semkin.engine.data.collection import Collection
from semkin.engine.data.corpus import Corpus
from semkin.engine.data.ontology import Ontology
from semkin.engine.data.store import Dataset, dataset_name
from semkin.engine.errors import InputError
from semkin.engine.knowledge.resources import Resources
from semkin.engine.measures import DEFAULT_MEASURE, MEASURES, measure_named
from semkin.engine.scoring.measure import Measure

_MOST_SCORINGS = 64
_MOST_ONTOLOGIES = 8

_Key = tuple[str | None, str]


def _key(measure: str | None, options: dict[str, Any]) -> _Key:
    return measure, repr(options) if options else ""


class Comparing(Session):
    @staticmethod
    def measures() -> list[Measure]:
        """Every measure, with its settings."""
        return list(MEASURES.values())

    @restarting
    def compare(
        self, /, a: Given, b: Given, measure: str | None = None, **options: Any
    ) -> Comparison:
        """Score one pair. `options` are those of `scoring`: datasets and the measure's settings."""
        return self.scoring(measure, **options).compare(a, b)

    @overload
    def score(
        self,
        lefts: Iterable[Given],
        rights: Iterable[Given],
        measure: str | None = None,
        *,
        details: Literal[False] = False,
        **options: Any,
    ) -> Floats: ...

    @overload
    def score(
        self,
        lefts: Iterable[Given],
        rights: Iterable[Given],
        measure: str | None = None,
        *,
        details: Literal[True],
        **options: Any,
    ) -> Scores: ...

    def score(
        self,
        lefts: Iterable[Given],
        rights: Iterable[Given],
        measure: str | None = None,
        *,
        details: bool = False,
        **options: Any,
    ) -> Floats | Scores:
        """One score a pair. With `details`, also each pair's unknown words."""
        # A generator would be used up if the scoring had to start again.
        lefts, rights = (
            list(side) if isinstance(side, Iterator) else side for side in (lefts, rights)
        )

        def score(_: Session) -> Floats | Scores:
            scoring = self.scoring(measure, **options)
            return (scoring.score_in_detail if details else scoring.score)(lefts, rights)

        return restarting(score)(self)

    def browser_link(self, comparison: Comparison) -> str | None:
        """With Neo4j, an address that opens the explanation's concepts in Neo4j Browser."""
        from semkin.cypher.browser import explanation_link

        ontologies = comparison.scoring.options.get("ontology", [])
        return explanation_link(self.store.address, ontologies, comparison.explanation)

    def scoring(self, measure: str | None = None, **options: Any) -> Scoring:
        """A measure, fixed on today's versions of its datasets.

        `options` are `ontology` (a name or a list of them), `corpus`, `collection`,
        `snippets_from` (a search service's URL), and the measure's own settings.
        """
        key = _key(measure, options)
        if (scoring := self._current(key)) is None:
            scoring = self._new_scoring(measure_named(measure or DEFAULT_MEASURE), **options)
            with self._lock:
                self._scorings[key] = scoring
                if len(self._scorings) > _MOST_SCORINGS:
                    del self._scorings[next(iter(self._scorings))]
        return scoring

    def _warm_scoring(self, measure: str | None = None, **options: Any) -> Scoring | None:
        """The scoring, if short texts would not wait for it: no table to make, no server to ask."""
        scoring = None if self.store.lag else self._current(_key(measure, options))
        if scoring is None or scoring.resources.collection:
            return None
        return scoring if scoring.has_compared and scoring.measure.needs == "ontology" else None

    def _current(self, key: _Key) -> Scoring | None:
        scoring = self._scorings.get(key)
        for dataset in scoring.datasets if scoring else ():
            if (found := self.store.find(dataset.name)) is not dataset and found != dataset:
                return None
        return scoring

    @cached_property
    def _scorings(self) -> dict[_Key, Scoring]:
        return {}

    def _forget(self, is_gone: Callable[[Dataset], bool]) -> None:
        with self._lock:
            super()._forget(is_gone)
            for key, scoring in list(self._scorings.items()):
                if any(map(is_gone, scoring.datasets)):
                    del self._scorings[key]

    def _ontologies(self, ontology: str | Sequence[str] | None) -> list[Dataset]:
        given = [ontology] if isinstance(ontology, str) else ontology or [WORDNET]
        names = dict.fromkeys(map(dataset_name, given))
        if len(names) > _MOST_ONTOLOGIES:
            raise InputError(f"Name at most {_MOST_ONTOLOGIES} ontologies at once.")
        return [self._dataset(name, Ontology) for name in names]

    def _new_scoring(
        self,
        measure: Measure,
        /,
        ontology: str | Sequence[str] | None = None,
        corpus: str | None = None,
        collection: str | None = None,
        snippets_from: str | None = None,
        **given: object,
    ) -> Scoring:
        settings = measure.resolve(given)
        if measure.needs == "corpus" and not (corpus or snippets_from):
            raise InputError(
                f"{measure.name} needs a corpus. Name one with --corpus; "
                "`semkin load corpus --from-ontology wordnet` makes one."
            )
        if snippets_from and measure.needs != "corpus":
            raise InputError(
                f"{measure.name} does not use live snippets. Add --measure association."
            )
        texts = self._dataset(corpus, Corpus) if corpus else None
        items = self._dataset(collection, Collection) if collection else None
        ontologies = self._ontologies(ontology) if measure.needs == "ontology" else []
        snippets = None
        if snippets_from:
            from semkin.loaders.snippets import open_source

            snippets = open_source(snippets_from, self.cache_folder / "snippets")
        resources = Resources(
            self._knowledge(ontologies) if ontologies else None,
            self._open(texts, Corpus) if texts else None,
            self._open(items, Collection) if items else None,
            snippets,
        )
        names = {
            "ontology": [dataset.name for dataset in ontologies],
            "corpus": texts and texts.name,
            "collection": items and items.name,
            "snippets_from": snippets_from,
        }
        options = {name: value for name, value in names.items() if value} | settings
        datasets = tuple(dataset for dataset in (*ontologies, texts, items) if dataset)
        scorer = measure.scorer(resources, settings)
        return Scoring(measure, options, datasets, resources, scorer, self.threads)
