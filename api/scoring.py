"""A measure fixed on versions of its datasets, and the comparisons that it makes."""

import os
from collections.abc import Callable, Sequence
from dataclasses import InitVar, dataclass, field, replace
from functools import cached_property
from typing import Any

from semkin.api.first_run import compile_blend_meanwhile
from semkin.api.models import ModelOption, sentence_model
from semkin.api.session import Outcome, Session
from semkin.engine.data.collection import Collection
from semkin.engine.data.corpus import Corpus
from semkin.engine.data.inputs import Input
from semkin.engine.data.records import Record, lazy, record
from semkin.engine.data.store import Dataset
from semkin.engine.errors import InputError, SweptError, offer
from semkin.engine.knowledge.resources import Resources
from semkin.engine.measures import DEFAULT_MEASURE, measure_named
from semkin.engine.messages import Call, Option
from semkin.engine.scoring.batches import as_input
from semkin.engine.scoring.bound import BoundMeasure, Given, Keywords, is_explainable, merged
from semkin.engine.scoring.measure import Explanation, Match, Measure
from semkin.loaders.pretrained import word_vectors


@dataclass
class Scoring(BoundMeasure):
    session: Session
    datasets: tuple[Dataset, ...]

    def compare(self, a: Given, b: Given) -> "Comparison":
        first, second = as_input(a, "The first input"), as_input(b, "The second input")
        score, encoded = self.score_pair(first, second)
        return Comparison(Provenance(self), first, second, score, encoded)

    def __reduce__(self) -> tuple[Any, ...]:
        return scoring_for, (self.session, self.measure.name, self.options)


class Provenance:
    """The scoring behind a result, for what is worked out later, perhaps in another process."""

    def __init__(self, scoring: Scoring) -> None:
        self.measure, self.options = scoring.measure.name, scoring.options
        self.session, self.datasets = scoring.session, scoring.datasets
        self.scoring: Scoring | None = scoring

    def ask(self, work: Callable[[Scoring], Outcome]) -> Outcome:
        """Use the result's own versions for as long as they can be read, and then the current."""

        def attempt() -> Outcome:
            try:
                return work(self.scoring or scoring_for(self.session, self.measure, self.options))
            except SweptError:
                self.scoring = None
                raise

        return self.session.restarting(attempt)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"scoring": None}


class Explained(Record):
    """A score, whose reasons are worked out when they are first asked for."""

    provenance: Provenance
    score: float
    sides: tuple[Input, Input]

    @cached_property
    def explanation(self) -> Explanation:
        return self.provenance.ask(self._explain)

    @property
    def matches(self) -> list[Match]:
        return self.explanation.matches

    def as_dict(self, explain: bool = False) -> dict[str, Any]:
        return super().as_dict(explain) | (self.explanation.as_dict() if explain else {})

    def _explain(self, scoring: Scoring) -> Explanation:
        explanation = scoring.explain(*self.sides)
        if scoring.datasets == self.provenance.datasets:
            return explanation
        note = (
            "A dataset was replaced after this was scored. These reasons are from its new "
            f"version, where the score is {scoring.score_pair(*self.sides)[0]:.4f}."
        )
        return replace(explanation, notes=[note, *explanation.notes])


@record(eq=False, repr=False)
class Comparison(Explained):
    """How alike two inputs are. `unknown` has the words that the datasets do not know."""

    source: InitVar[Provenance]
    first: InitVar[Input]
    second: InitVar[Input]
    score: float
    encoded: InitVar[Any]
    measure: str = field(init=False)
    settings: Keywords = field(init=False)
    unknown: list[str] = lazy(lambda self: self.provenance.ask(self._unknown))

    def __post_init__(self, source: Provenance, first: Input, second: Input, encoded: Any) -> None:
        self.provenance, self._encoded = source, encoded
        self.measure, self.settings = source.measure, dict(source.options)
        self.a, self.b = self.sides = first, second

    @property
    def notes(self) -> list[str]:
        return self.explanation.notes if is_explainable(*self.sides) else []

    def as_dict(self, explain: bool = False) -> dict[str, Any]:
        """A score of 0 always comes with its notes."""
        return super().as_dict(explain) | {"notes": self.notes if explain or not self.score else []}

    def _unknown(self, scoring: Scoring) -> list[str]:
        is_own = scoring is self.provenance.scoring
        found = scoring.scorer.unknown(self._encoded) if is_own else scoring.unknown(self.sides)
        return merged(*found)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_encoded": None}

    def __repr__(self) -> str:
        return f"Comparison(score={self.score:.4f}, measure={self.measure!r})"


def scoring_for(session: Session, measure: str | None, options: dict[str, Any]) -> Scoring:
    """On today's versions. It is kept, with all that it learns, until one of them is replaced."""
    model = options.get("model")
    # Two encoders may print alike.
    identity = None if isinstance(model, str | os.PathLike) else id(model)
    return session.versions.remembered(
        (measure, repr(options) if options else "", identity),
        lambda: _new_scoring(session, measure_named(measure or DEFAULT_MEASURE), **options),
    )


def _check_model(session: Session, measure: Measure, model: ModelOption) -> None:
    if not measure.takes_model:
        raise InputError(f"{measure.name} uses no sentence model. Leave out ", Option("model"), ".")
    if session.models is not None and model not in session.models:
        raise InputError(
            f"The model {str(model)[:200]!r} is not among those named at the start. "
            + offer(str(model), session.models)
        )


def _new_scoring(
    session: Session,
    measure: Measure,
    /,
    ontology: str | Sequence[str] | None = None,
    corpus: str | None = None,
    collection: str | None = None,
    snippets_from: str | None = None,
    model: ModelOption | None = None,
    **given: object,
) -> Scoring:
    settings = measure.resolve(given)
    if measure.needs == "corpus" and not (corpus or snippets_from):
        fault = f"{measure.name} needs a corpus. Name one with "
        maker = Call("load_corpus", Option("from_ontology", "wordnet"))
        raise InputError(fault, Option("corpus"), "; ", maker, " makes one.")
    if snippets_from and measure.needs != "corpus":
        fault = f"{measure.name} does not use live snippets."
        raise InputError(fault, " Add ", Option("measure", "association"), ".")
    if model is not None:
        model = os.fspath(model) if isinstance(model, os.PathLike) else model
        _check_model(session, measure, model)
    texts = session.dataset(corpus, Corpus) if corpus else None
    items = session.dataset(collection, Collection) if collection else None
    ontologies = session.ontologies(ontology) if measure.needs == "ontology" else []
    snippets = None
    if snippets_from:
        from semkin.loaders.snippets import open_source

        snippets = open_source(snippets_from, session.cache_folder / "snippets")
    if measure.name == "blend" and session.threads > 1:
        compile_blend_meanwhile()
    resources = Resources(
        session.knowledge(ontologies) if ontologies else None,
        session.open(texts, Corpus) if texts else None,
        session.open(items, Collection) if items else None,
        snippets,
        word_vectors,
        None if model is None else sentence_model(model, session.threads),
        session.english,
    )
    names = {
        "ontology": [dataset.name for dataset in ontologies],
        "corpus": texts and texts.name,
        "collection": items and items.name,
        "snippets_from": snippets_from,
    }
    options: dict[str, Any] = {name: value for name, value in names.items() if value} | settings
    options |= {} if model is None else {"model": model}
    datasets = tuple(dataset for dataset in (*ontologies, texts, items) if dataset)
    scorer = measure.scorer(resources, settings)
    return Scoring(measure, options, resources, scorer, session.threads, session, datasets)
