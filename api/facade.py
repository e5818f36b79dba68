"""The one object behind Python, the command line and HTTP."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import Any, Concatenate, Literal, ParamSpec, Self, overload

from semkin.api import (
    aligning,
    annotating,
    arguments,
    collections,
    corpora,
    datasets,
    evaluating,
    ontologies,
    searching,
)
from semkin.api.aligning import Alignment
from semkin.api.annotating import Cues
from semkin.api.arguments import K, OneOrMore, as_column, reusable
from semkin.api.evaluating import Rated
from semkin.api.matches import Matching
from semkin.api.models import sentence_model
from semkin.api.results import Groups, Hits, Nearest
from semkin.api.scoring import Comparison, Scoring, scoring_for
from semkin.api.session import Info, Outcome, Session, StoreName, info_of, open_store
from semkin.engine.arrays.tables import Floats
from semkin.engine.data.collection import Collection, Item
from semkin.engine.data.ontology import Ontology
from semkin.engine.data.store import Store
from semkin.engine.knowledge import browsing
from semkin.engine.knowledge.annotation import Annotation
from semkin.engine.knowledge.browsing import ConceptDetails, FoundConcept
from semkin.engine.knowledge.ontologies import Knowledge
from semkin.engine.knowledge.subgraph import Subgraph, subgraph_of
from semkin.engine.measures import MEASURES
from semkin.engine.measures.snippets.association import Rule
from semkin.engine.scoring.agreement import Evaluation
from semkin.engine.scoring.batches import as_input, numbered
from semkin.engine.scoring.bound import Given, Scores, unscored_notes
from semkin.engine.scoring.grading import MatchEvaluation
from semkin.engine.scoring.matrix import Matrix
from semkin.engine.scoring.measure import Measure
from semkin.engine.search.filters import Where
from semkin.loaders.files import Source

_Parameters = ParamSpec("_Parameters")


def _reader(
    method: Callable[Concatenate["Semkin", _Parameters], Outcome],
) -> Callable[Concatenate["Semkin", _Parameters], Outcome]:
    @wraps(method)
    def read(self: "Semkin", /, *args: _Parameters.args, **kwargs: _Parameters.kwargs) -> Outcome:
        return self._session.restarting(lambda: method(self, *args, **kwargs))

    return read


class Semkin:
    """Says how alike words, texts and sets of concepts are, and why. Safe to share among threads.

    `Semkin()` uses the local store, and `Semkin("neo4j://localhost")` a Neo4j server.
    """

    def __init__(
        self,
        store: StoreName | None = None,
        *,
        threads: int | None = None,
        models: OneOrMore | None = None,
    ) -> None:
        """`store` is a Neo4j URL or a folder. Large batches run on `threads` cores, or all.

        `models` are opened now, and calls may then name no other sentence model.
        """
        self._session = Session(open_store(store), threads)
        if models is not None:
            self._session.models = arguments.listed(models)
            for model in self._session.models:
                sentence_model(model, self._session.threads)

    @property
    def store(self) -> Store:
        return self._session.store

    def close(self) -> None:
        self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def restarting(self, work: Callable[[], Outcome]) -> Outcome:
        """Call `work`, and again from its start if a version that it reads is swept away."""
        return self._session.restarting(work)

    # Scoring

    @staticmethod
    def measures() -> list[Measure]:
        """Every measure, with its settings."""
        return list(MEASURES.values())

    @_reader
    def scoring(self, /, measure: str | None = None, **options: Any) -> Scoring:
        """A measure, fixed on today's versions of its datasets.

        `options` are `ontology` (a name or a list of them), `corpus`, `collection`,
        `snippets_from` (a search service's URL), `model` (a sentence model's name or folder, or
        an object with `encode`), and the measure's own settings.
        """
        return scoring_for(self._session, measure, options)

    def compare(self, a: Given, b: Given, measure: str | None = None, **options: Any) -> Comparison:
        """Score one pair. `options` are those of `scoring`: datasets and the measure's settings."""
        session = self._session
        return session.restarting(lambda: scoring_for(session, measure, options).compare(a, b))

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
        scheduler: str | None = None,
        **options: Any,
    ) -> Floats | Scores:
        """One score a pair. With `details`, also each pair's unknown words.

        A pair with a side that is empty, None or NaN scores NaN, and a warning counts those.
        `scheduler` is the address of a Dask cluster to score on.
        """
        lefts, rights = as_column(lefts), as_column(rights)

        def score(scoring: Scoring) -> Floats | Scores:
            if not scheduler:
                return (scoring.score_in_detail if details else scoring.score)(lefts, rights)
            from semkin.api import cluster

            found = cluster.score(scheduler, scoring, lefts, rights, details)
            return found if details else found.scores

        found = self.restarting(lambda: score(self.scoring(measure, **options)))
        for note in unscored_notes(found.scores if isinstance(found, Scores) else found):
            warnings.warn(note, stacklevel=2)
        return found

    def matrix(
        self,
        rows: Iterable[Given] | None = None,
        columns: Iterable[Given] | None = None,
        measure: str | None = None,
        **options: Any,
    ) -> Floats:
        """The score of each row against each column, as `matrix_blocks` describes."""
        sides = as_column(rows), as_column(columns)
        return self.restarting(lambda: self.matrix_blocks(*sides, measure, **options).array())

    def matrix_blocks(
        self,
        rows: Iterable[Given] | None = None,
        columns: Iterable[Given] | None = None,
        measure: str | None = None,
        **options: Any,
    ) -> Matrix:
        """A matrix of any size, to read in blocks.

        With no `columns`, they are the items of the `collection` if one is named, or else the rows.
        A collection alone is scored against itself.
        """
        sides = as_column(rows), as_column(columns)
        return self.restarting(lambda: searching.matrix(self._session, *sides, measure, **options))

    @overload
    def evaluate(self, pairs: Any, *, answers: Any, **options: Any) -> MatchEvaluation: ...

    @overload
    def evaluate(self, pairs: Rated, measure: str | None = None, **options: Any) -> Evaluation: ...

    @overload
    def evaluate(self, pairs: Rated, measure: list[str], **options: Any) -> list[Evaluation]: ...

    def evaluate(
        self, pairs: Rated, measure: OneOrMore | None = None, **options: Any
    ) -> Evaluation | list[Evaluation] | MatchEvaluation:
        """Score rated pairs with one measure, or with each of a list; or grade a match.

        With 0/1 labels, a score at or above `threshold` is a yes; `threshold_from` instead chooses
        one on other pairs, and `threshold_for` says for what: "accuracy", "f1" or "precision=0.95".
        `a`, `b` and `rating` name columns; `sheet`, `header` and `encoding` describe a file. Other
        `options` are those of `scoring`.

        With `answers`, a column's name or each row's right ids, what is graded is a match or its
        table, and the threshold is one of confidence.
        """
        if (answers := options.pop("answers", None)) is not None or isinstance(pairs, Matching):
            from semkin.api.grading import evaluate_match

            return evaluate_match(pairs, answers, measure=measure, **options)
        if measure is None or isinstance(measure, str):
            return evaluating.evaluate(self._session, pairs, [measure], **options)[0]
        return evaluating.evaluate(self._session, pairs, measure or [None], **options)

    def browser_link(self, comparison: Comparison) -> str | None:
        """With Neo4j, an address that opens the explanation's concepts in Neo4j Browser."""
        from semkin.cypher.browser import explanation_link

        names = comparison.provenance.options.get("ontology", [])
        return explanation_link(self.store.address, names, comparison.explanation)

    # Finding

    def search(
        self, query: Given, collection: str, k: int = 10, measure: str | None = None, **options: Any
    ) -> Hits:
        """The k items that best answer a text or a set of concepts. See `search_many`."""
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
        `options` are those of `scoring`; `combine` is "relevance", or else "one-way", unless given.
        """
        distinct, [places] = numbered(queries=as_column(queries))
        k, least = int(K.parse(k)), float(arguments.MIN_SCORE.parse(min_score))
        options = searching.combining(measure, "relevance", "one-way") | options

        def search() -> list[Hits]:
            target = searching.searchable(self._session, collection, measure, options)
            return searching.search(target, distinct, k, least, where, exhaustive)

        answers = self.restarting(search)
        return [answers[place] for place in places.tolist()]

    def match(self, rows: Any, to: Any, k: int = 1, **options: Any) -> Matching:
        """For each row, the k concepts or items that it most likely stands for.

        `rows` are texts, dicts, a data frame or a file, and `text` names the columns to compare.
        `to` is an ontology, a collection, or else a file, a list or a data frame, whose columns
        `to_text` and `to_id` name. `one_to_one` gives no two rows the same match, `vote` takes a
        column's value from the nearest items, and `under` and `where` keep to part of the target.
        Below `min_confidence` a row gets a broader concept, or no hit. `examples` are a corrected
        output, or a dict of ids by text. `rows` may also be a collection's name, or a Neo4j URL
        with a `node_label`; `write` then stores their hits as relationships of that type.
        Other `options` are `ontology`, `corpus`, `model` and Dask's `scheduler`.
        """
        from semkin.api.matching import MatchOptions, match

        return match(self._session, rows, MatchOptions.of(to=to, k=k, **options))

    def match_file(
        self,
        file: Source,
        to: Any,
        output: Source | None,
        *,
        format: str | None = None,
        **options: Any,
    ) -> Info:
        """`match` a table of any length, and write it with the match's columns added.

        With no `output` it is printed, in a `format` such as ".json". Returns the counts of
        "rows" that are "sure", "doubtful", "broader" and "unmatched", and "notes".
        """
        from semkin.api.matching import MatchOptions, match_file

        return match_file(self._session, file, output, format, MatchOptions.of(to=to, **options))

    @_reader
    def nearest(
        self, /, query: Given, k: int = 10, measure: str | None = None, **options: Any
    ) -> Nearest:
        """The concepts closest to a word, concept or text; or with a `corpus`, the closest terms.

        A word stands for its common senses, and a concept is not its own neighbour.
        """
        given, k = as_input(query, "The query"), int(K.parse(k))
        return searching.nearest(self._session, given, k, measure, options)

    @_reader
    def duplicates(
        self,
        /,
        collection: str,
        threshold: float = arguments.THRESHOLD,
        measure: str | None = None,
        *,
        k: int | None = None,
        where: Where | None = None,
        exhaustive: bool = False,
        write: str | None = None,
        **options: Any,
    ) -> Groups:
        """Groups of items joined by scores of `threshold` or more: all, or the k tightest.

        In Neo4j, `write` stores every group's pairs as relationships of that type.
        """
        least = float(arguments.LEAST_LIKENESS.parse(threshold))
        k = None if k is None else int(K.parse(k))
        options = searching.combining(measure, "mutual") | options
        target = searching.searchable(self._session, collection, measure, options)
        return searching.duplicates(target, least, k, where, exhaustive, write)

    @_reader
    def rules(
        self,
        /,
        term: Given,
        corpus: str,
        k: int = 20,
        *,
        min_support: float = 2,
        min_confidence: float = 0,
    ) -> list[Rule]:
        """The strongest rules "a snippet with this word also holds the term", over a whole corpus.

        `min_support` is a number of snippets, or below 1 a share of them. It is lowered to the
        term's own support. A term that no snippet holds raises `NotFoundError`.
        """
        given, k = as_input(term, "The term"), int(K.parse(k))
        support = float(arguments.MIN_SUPPORT.parse(min_support))
        confidence = float(arguments.MIN_CONFIDENCE.parse(min_confidence))
        return searching.rules(self._session, given, corpus, k, support, confidence)

    # Concepts

    def annotate(
        self,
        /,
        text: str,
        ontology: OneOrMore | None = None,
        *,
        under: OneOrMore | None = None,
        nested: bool = False,
        cues: Cues | None = None,
    ) -> list[Annotation]:
        """The concepts that a text mentions, in order, each with its span and its status.

        `under` keeps to the branches below these ids, and `nested` adds names inside names.
        `cues` is a table of your own cue words: its file, or its rows.
        """
        texts = [annotating.as_text(text, "The text")]
        return self.annotate_many(texts, ontology, under=under, nested=nested, cues=cues)[0]

    def annotate_many(
        self,
        /,
        texts: Iterable[str],
        ontology: OneOrMore | None = None,
        *,
        under: OneOrMore | None = None,
        nested: bool = False,
        cues: Cues | None = None,
    ) -> list[list[Annotation]]:
        """`annotate` for each text. A blank one mentions nothing."""
        given = annotating.as_texts(texts), reusable(under), nested, annotating.as_cues(cues)
        return self.restarting(lambda: annotating.annotate(self._knowledge(ontology), *given))

    @_reader
    def concept(
        self, /, id: str, ontology: OneOrMore | None = None, most: int = 100
    ) -> ConceptDetails:
        """All that is known of a concept. Lists stop at `most`, and their counts do not."""
        given, most = str(as_input(id, "The id")), int(arguments.MOST.parse(most))
        return browsing.details_of(self._knowledge(ontology), given, most)

    @_reader
    def find_concepts(
        self, /, text: str = "", k: int = 20, ontology: OneOrMore | None = None
    ) -> list[FoundConcept]:
        """Concepts by id, name or part of a name. With no text, the roots."""
        return browsing.find_concepts(self._knowledge(ontology), str(text or ""), int(K.parse(k)))

    @_reader
    def subgraph(
        self, /, routes: Sequence[Sequence[str]], ontology: OneOrMore | None = None
    ) -> Subgraph:
        """The concepts and edges along routes of ids, such as the `via` of each match.

        Where a route goes from a concept to an ancestor, the concepts between are filled in.
        """
        return subgraph_of(self._knowledge(ontology), routes)

    @_reader
    def align(
        self,
        /,
        source: Source,
        target: Source,
        *,
        min_confidence: float = arguments.LIKELIER_THAN_NOT,
        stored_only: bool = False,
        write: str | None = None,
    ) -> Alignment:
        """Pair two ontologies' concepts one to one, by their names, parents and children.

        Each is a stored ontology's name or, unless `stored_only`, a file. In Neo4j, `write`
        stores the pairs as relationships of that type.
        """
        least = float(arguments.MIN_CONFIDENCE.parse(min_confidence))
        return aligning.align(self._session, source, target, least, stored_only, write)

    def _knowledge(self, ontology: OneOrMore | None) -> Knowledge:
        return self._session.knowledge(self._session.ontologies(ontology))

    # Loading. Each load takes a `name`, and refuses one that is in use unless told to `replace`.
    # Each takes its files' `encoding`, and its "notes" say what was skipped or guessed in them.
    # A change that would delete the user's own relationships in Neo4j also takes `force`.

    def load_ontology(self, *sources: Any, name: str | None = None, **options: Any) -> Info:
        """Load files, a WordNet folder, a networkx graph or a Neo4j URL as one ontology.

        `options` are such as `language="de"`, `relations="part_of"`, `replace` and `append`. A
        `dry_run` makes the same report and stores nothing. Returns the ontology's `info`, with what
        was "used" of each source, "notes" on the rest, and how many concepts an append "added".
        """
        return datasets.load(self._session, ontologies.load_ontology, sources, name=name, **options)

    def load_corpus(self, *files: Any, name: str | None = None, **options: Any) -> Info:
        """Load files and folders, `texts`, the definitions `from_ontology`, or `snippets` results
        for each of some `terms` from the search service `snippets_from`.

        `split` is "sentences", "lines" or "rows". `text`, `sheet` and `header` describe a table.
        Other `options` are `language`, `append`, `replace` and Dask's `scheduler`.
        Returns the corpus's `info`, with how many snippets were "added", and "notes".
        """
        return datasets.load(self._session, corpora.load_corpus, files, name=name, **options)

    def load_collection(self, *sources: Any, name: str | None = None, **options: Any) -> Info:
        """Load items from files and folders, or from Python objects, under an `ontology`.

        A Neo4j URL and a `node_label` give your own nodes, whose properties are the columns.
        Objects are texts, lists of concepts, (id, either) pairs, a dict of either by id, dicts of
        columns, or a DataFrame. As `items`, they are never taken for paths. `id`, `text`,
        `concept` and `frequency` name columns, `keep` those to hand back, and `numbered` says that
        none holds ids; `sheet` and `header` describe a table. An `append` reads columns as before,
        and only an id that was chosen replaces an item; `replace` replaces them all.
        Returns the collection's `info`, with "added", "replaced" and "notes".
        """
        loader = collections.load_collection
        return datasets.load(self._session, loader, sources, name=name, **options)

    def add_items(self, collection: str, items: Any, **options: Any) -> Info:
        """Add Python objects to a collection. Each replaces any item that has its chosen id."""
        self._session.dataset(collection, Collection)
        return self.load_collection(name=collection, items=items, append=True, **options)

    def remove_items(self, collection: str, ids: OneOrMore, *, force: bool = False) -> Info:
        """Remove items. If any id is not there, nothing is removed."""
        return collections.remove_items(self._session, collection, ids, force)

    # Datasets

    @_reader
    def item(self, /, id: str, collection: str) -> Item:
        """One item as it is stored: its `id`, `input` and `columns`."""
        return collections.item(self._session, collection, str(id))

    @_reader
    def export(self, /, name: str, path: Source, *, replace: bool = False) -> None:
        """Write an ontology as a table or as SKOS Turtle, as the file's name says."""
        from semkin.loaders.ontologies.export import export

        export(self._session.current(name, Ontology).whole, path, replace)

    @_reader
    def to_networkx(self, /, name: str) -> Any:
        """A MultiDiGraph of ids, with edges from child to parent under the key "is_a"."""
        from semkin.loaders.ontologies.export import to_networkx

        return to_networkx(self._session.current(name, Ontology).whole)

    @_reader
    def copy(
        self,
        /,
        name: str,
        to: StoreName,
        *,
        new_name: str | None = None,
        replace: bool = False,
        force: bool = False,
    ) -> Info:
        """Copy a dataset to another store, or under another name, without its source files."""
        return datasets.copy(self._session, name, to, new_name or name, replace, force)

    def upgrade(self, *, force: bool = False) -> list[Info]:
        """Store again whatever an earlier Semkin wrote, and return the `info` of each.

        Answers are the same without it, but each machine then rebuilds the terms for itself.
        """
        return datasets.upgrade(self._session, force)

    def drop(self, name: str, *, force: bool = False) -> None:
        """Remove a dataset for good. It takes `force` to harm a collection or your own graph."""
        datasets.drop(self._session, name, force)

    def info(self, name: str) -> Info:
        """A dataset's kind, counts and version."""
        return info_of(self._session.dataset(name))

    def datasets(self) -> list[Info]:
        """The `info` of each dataset in the store."""
        return [info_of(dataset) for dataset in self.store.datasets()]

    list = datasets
