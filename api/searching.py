"""Put a collection or an ontology to the engine's search, and make results of what it finds."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from semkin.api.arguments import THRESHOLD
from semkin.api.display import announce
from semkin.api.results import Group, Groups, Hit, Hits, Nearest, Neighbour, Pair
from semkin.api.scoring import Provenance, Scoring, scoring_for
from semkin.api.session import Session, ontologies_under
from semkin.api.writing import LinkWriter
from semkin.engine.arrays.tables import Bools
from semkin.engine.data.collection import Collection
from semkin.engine.data.corpus import Corpus
from semkin.engine.data.inputs import Input
from semkin.engine.data.links import Link
from semkin.engine.errors import InputError
from semkin.engine.knowledge.catalogue import Items, items_of
from semkin.engine.knowledge.opened import Opened
from semkin.engine.measures import DEFAULT_MEASURE, measure_named
from semkin.engine.measures.snippets.association import Rule, rules_of
from semkin.engine.measures.snippets.queries import queries_of
from semkin.engine.measures.snippets.remote import finder_of
from semkin.engine.messages import Option
from semkin.engine.scoring.batches import numbered
from semkin.engine.scoring.bound import Given
from semkin.engine.scoring.matrix import Matrix
from semkin.engine.search.filters import Where, chosen_by


class Searchable(NamedTuple):
    """A scoring, and a collection as that scoring's ontologies read it."""

    scoring: Scoring
    opened: Opened[Collection]
    items: Items
    notes: list[str]

    def allowed(self, where: Where | None) -> Bools:
        searchable = self.items.searchable
        return searchable & chosen_by(self.opened, where) if where else searchable


def searchable(
    session: Session, collection: str, measure: str | None, options: dict[str, Any]
) -> Searchable:
    """Under the collection's own ontologies, unless others are named."""
    own = ontologies_under(session.dataset(collection, Collection).summary)
    named = {"ontology": options.get("ontology") or own, "collection": collection}
    scoring = scoring_for(session, measure, options | named)
    opened = scoring.resources.collection
    assert opened is not None
    items = items_of(opened, scoring.resources.knowledge)

    def check() -> list[str]:
        notes = items.check(scoring.options.get("ontology", ()))
        for note in notes:
            announce(note)
        return notes

    return Searchable(scoring, opened, items, items.once("notes", check))


def combining(measure: str | None, *ways: str) -> dict[str, str]:
    """The `combine` setting with the first of these ways that the measure has, if any."""
    settings = measure_named(measure or DEFAULT_MEASURE).settings
    choices = next((setting.choices for setting in settings if setting.name == "combine"), ())
    return next(({"combine": way} for way in ways if way in choices), {})


def search(
    target: Searchable,
    queries: list[Input],
    k: int,
    least: float,
    where: Where | None,
    exhaustive: bool,
) -> list[Hits]:
    from semkin.engine.search.indexes import index_of
    from semkin.engine.search.ranking import Wanted

    scoring, items, stored = target.scoring, target.items, target.items.collection
    index, source = index_of(scoring.scorer, items), Provenance(scoring)
    wanted = Wanted(k, least, target.allowed(where), exhaustive)

    def hit(query: Input, number: int, score: float) -> Hit:
        given = index.item(number)
        return Hit(source, (query, given), stored.ids[number], score, given, stored.row(number))

    if not queries:
        return []
    ranking = index.rank(queries, wanted, scoring.threads)
    return [
        Hits([hit(query, *found) for found in ranking.row(at)], source, list(target.notes), query)
        for at, query in enumerate(queries)
    ]


def nearest(
    session: Session, query: Input, k: int, measure: str | None, options: dict[str, Any]
) -> Nearest:
    from semkin.engine.search.nearest import names_concepts, nearest_concepts, nearest_terms

    if options.get("corpus") and not (measure or options.get("ontology")):
        measure = "cooccurrence"
    if by_names := combining(measure, "relevance"):
        knowledge = session.knowledge(session.ontologies(options.get("ontology")))
        options = options if names_concepts(knowledge, query) else by_names | options
    scoring = scoring_for(session, measure, options)
    if scoring.measure.needs == "corpus":
        rows = [(term, term, score, "") for term, score in nearest_terms(scoring, query, k)]
    else:
        knowledge = scoring.resources.ontology
        whole, found = knowledge.whole, nearest_concepts(scoring.scorer, knowledge, query, k)
        rows = [(whole.ids[c], whole.label(c), score, whole.definitions[c]) for c, score in found]
    source = Provenance(scoring)
    return Nearest([Neighbour(source, (query, row[0]), *row) for row in rows], source, [], query)


def duplicates(
    target: Searchable,
    least: float,
    k: int | None,
    where: Where | None,
    exhaustive: bool,
    write: str | None,
) -> Groups:
    from semkin.engine.matching.duplicates import groups_of
    from semkin.engine.search.indexes import index_of

    scoring, items = target.scoring, target.items
    if (way := scoring.options.get("combine")) in ("one-way", "relevance"):
        one_sided = Option("combine", way)
        raise InputError("Duplicates must match both ways. Leave out ", one_sided, ".")
    if least > 1 and scoring.measure.unit_range:
        raise InputError(f"No score is above 1, so give a threshold such as {THRESHOLD}.")
    assert target.opened.origin is not None
    dataset, session = target.opened.origin.dataset, scoring.session
    writer = None if write is None else LinkWriter(session, write, "duplicates", dataset, dataset)
    index, source = index_of(scoring.scorer, items), Provenance(scoring)
    found = groups_of(index, least, target.allowed(where), exhaustive, scoring.threads)
    ids = items.collection.ids

    def pair(a: int, b: int, score: float) -> Pair:
        return Pair(source, (index.item(a), index.item(b)), ids[a], ids[b], score)

    groups = [
        Group(list(map(items.collection.item, members)), [pair(*link) for link in links])
        for members, links in found[: None if writer else k]
    ]
    pairs = (pair for group in groups for pair in group.pairs)
    links = (Link(pair.a, pair.b, pair.score, None, pair.reason) for pair in pairs)
    written = writer.write(links) if writer else None
    groups = groups[:k]
    rest = [f"There are {len(found):,} groups in all."] if len(groups) < len(found) else []
    return Groups(groups, source, target.notes + rest, written)


def matrix(
    session: Session,
    rows: Iterable[Given] | None,
    columns: Iterable[Given] | None,
    measure: str | None,
    /,
    collection: str | None = None,
    **options: Any,
) -> Matrix:
    given = {"rows": rows, "columns": columns}
    inputs, places = numbered(**{name: side for name, side in given.items() if side is not None})
    lists = [[inputs[place] for place in side.tolist()] for side in places]
    if collection is None:
        if not lists:
            raise InputError("Give a list of inputs, or name a collection.")
        return Matrix(scoring_for(session, measure, options), lists[0], lists[-1])
    scoring, _, items, _ = searchable(session, collection, measure, options)
    if columns is not None:
        return Matrix(scoring, lists[0], lists[-1])
    stored = items.inputs(range(len(items)))
    ids, blank = list(items.collection.ids), np.flatnonzero(~items.searchable).tolist()
    return Matrix(scoring, lists[0] if lists else stored, stored, ids, blank)


def rules(
    session: Session, term: Input, corpus: str, k: int, support: float, confidence: float
) -> list[Rule]:
    finder = finder_of(session.current(corpus, Corpus))
    [query] = queries_of([term], finder.language)
    return rules_of(finder, query, k, support, confidence)
