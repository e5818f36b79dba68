"""Match a table's rows to an ontology, a collection or another table."""

import os
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import partial
from typing import Any, NamedTuple

from semkin.api.arguments import MIN_CONFIDENCE, OneOrMore, reusable, strings
from semkin.api.examples import Examples, cells_in, read_examples
from semkin.api.graph_rows import GraphRows, graph_rows, match_writer
from semkin.api.matches import SUMMARY, MatchedPart, MatchHit, Matching, cells_of
from semkin.api.scoring import Provenance, Scoring
from semkin.api.session import Info, Session
from semkin.api.targets import (
    counterparts,
    scoring_on,
    stored_scoring,
    stored_target,
    unstored_scoring,
)
from semkin.api.writing import LinkWriter
from semkin.engine.data.store import Dataset
from semkin.engine.errors import InputError
from semkin.engine.matching.examples import learn_from
from semkin.engine.matching.fields import Cells, Fields
from semkin.engine.matching.matcher import RowMatcher
from semkin.engine.matching.targets import ConceptTarget, ItemTarget, Target, VoteTarget
from semkin.engine.measures.blend.ranking.ranker import Ranker
from semkin.engine.messages import Option
from semkin.engine.progress import is_heard
from semkin.engine.scoring.measure import Setting
from semkin.engine.search.filters import Where, chosen_by
from semkin.loaders.collections.columns import ColumnChoices
from semkin.loaders.files import Source, reading
from semkin.loaders.notes import Notes
from semkin.loaders.tables.cells import Column
from semkin.loaders.tables.matches import (
    added_columns,
    is_file,
    open_rows,
    records_of,
    text_columns,
)
from semkin.loaders.tables.reader import Table
from semkin.loaders.tables.rows import Row
from semkin.loaders.tables.writer import TableOutput, added_to, distinct

_K = Setting("k", 1, "The most hits a row", low=1, high=1000)


@dataclass
class MatchOptions:
    """As `Semkin.match` describes them. `scoring` has those of the measure."""

    to: Any
    k: int = 1
    text: OneOrMore = ()
    to_text: OneOrMore = ()
    to_id: str | None = None
    one_to_one: bool = False
    vote: str | None = None
    under: OneOrMore = ()
    where: Where | None = None
    examples: Any = None
    min_confidence: float = 0
    node_label: str | None = None
    write: str | None = None
    sheet: str | None = None
    header: bool | None = None
    encoding: str | None = None
    scheduler: str | None = None
    scoring: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, **given: Any) -> "MatchOptions":
        given = {name: reusable(value) for name, value in given.items() if value is not None}
        own = {name: given.pop(name) for name in [*given] if name in cls.__dataclass_fields__}
        for name in given:
            if name in ("measure", "combine", "collection"):
                fault = "A match has its own ranking and target. Leave out "
                raise InputError(fault, Option(name), ".")
            if meant := get_close_matches(name, cls.__dataclass_fields__, 1, 0.8):
                raise InputError(f"There is no option {name!r}. Did you mean {meant[0]!r}?")
        return cls(own.pop("to", None), **own, scoring=given)

    def __post_init__(self) -> None:
        self.k = int(_K.parse(self.k))
        self.min_confidence = float(MIN_CONFIDENCE.parse(self.min_confidence))
        self.text = strings(self.text)
        self.to_text = strings(self.to_text)
        self.under = strings(self.under)
        if self.to is None:
            raise InputError("Name an ontology, a collection or a table with ", Option("to"), ".")
        if self.vote and self.one_to_one:
            both = Option("vote"), " or ", Option("one_to_one", True)
            raise InputError("Many rows may get the same vote. Give ", *both, ", not both.")
        if self.vote and self.write is not None:
            fault = "A vote gives a value, and no node to point at. Give "
            raise InputError(fault, Option("vote"), " or ", Option("write"), ", not both.")

    def refuse(self, applying_to: str, *names: str) -> None:
        for name in names:
            if getattr(self, name) not in (None, [], {}):
                raise InputError(Option(name), f" is for {applying_to}. Leave it out.")


class Prepared(NamedTuple):
    """All that a match needs beside its rows, on versions that will not change."""

    matcher: RowMatcher
    scoring: Scoring
    columns: list[int]
    """Those of the rows' table that are compared."""
    notes: list[str]
    remake: Callable[[], RowMatcher]
    """Can be pickled, and makes an equal matcher in another process."""


def prepare(session: Session, table: Table, options: MatchOptions) -> Prepared:
    dataset = stored_target(session, options.to)
    if dataset:
        options.refuse("a target that is not stored", "to_text", "to_id")
        scoring, notes = stored_scoring(session, dataset, options.scoring)
        stored = scoring.resources.collection
        columns = text_columns(table, options.text, stored.whole.layout.text if stored else ())
    else:
        columns = text_columns(table, options.text, options.to_text)
        chosen = ColumnChoices(options.to_id, text=options.to_text)
        own = [table.columns[column] for column in columns]
        scoring, notes = unstored_scoring(session, options.to, chosen, own, options.scoring)
    names, examples = [table.columns[column] for column in columns], None
    matcher = _matcher(scoring, names, options, notes)
    if options.examples is not None:
        examples = read_examples(options.examples, names, options.vote, notes)
        notes += learn_from(matcher, *examples) if examples else []
    items = scoring.resources.collection
    target = items.whole if items and not dataset else dataset
    bare = replace(options, to="", examples=None)  # Those may be files of this machine.
    remake = partial(_remade, session, target, names, bare, examples)
    return Prepared(matcher, scoring, columns, notes, remake)


def _remade(
    session: Session,
    target: Any,
    names: list[str],
    options: MatchOptions,
    examples: Examples | None,
) -> RowMatcher:
    if isinstance(target, Dataset):
        scoring, _ = stored_scoring(session, target, options.scoring)
    else:
        scoring = scoring_on(session, target, options.scoring)
    matcher = _matcher(replace(scoring, threads=1), names, options, [])
    if examples:
        learn_from(matcher, *examples)
    return matcher


def _matcher(
    scoring: Scoring, names: list[str], options: MatchOptions, notes: list[str]
) -> RowMatcher:
    target, fields = _target(scoring, options), None
    if isinstance(target, ItemTarget):
        pairs = counterparts(target.collection, names, in_order=bool(options.to_text))
        fields = Fields(target.ranker, pairs) if pairs else None
    if len(names) > 1:
        apart = f"apart: {'; '.join(pair.name for pair in pairs)}" if fields else "as one text"
        notes.append(f"The rows' fields are compared {apart}.")
    matcher = RowMatcher(
        target, options.k, options.one_to_one, options.min_confidence, fields, scoring.threads
    )
    matcher.shortlist([("a",) * len(names)])  # Whatever is read from the store is read now.
    return matcher


def _target(scoring: Scoring, options: MatchOptions) -> Target:
    ranker, collection = scoring.scorer, scoring.resources.collection
    assert isinstance(ranker, Ranker)
    assert ranker.catalogue is not None
    if collection is None:
        options.refuse("a collection or a table, which have columns", "vote", "where")
        return ConceptTarget(ranker, options.under)
    options.refuse("a target that is an ontology", "under")
    allowed = ranker.catalogue.searchable
    if options.where and not (allowed := allowed & chosen_by(collection, options.where)).any():
        raise InputError("No item of the target is left by ", Option("where"), ". Loosen it.")
    if options.vote:
        return VoteTarget(ranker, allowed, options.vote)
    return ItemTarget(ranker, allowed)


def matched(
    prepared: Prepared, table: Table, total: int | None, scheduler: str | None
) -> Iterator[tuple[list[Row], MatchedPart]]:
    """The table's rows in order, a partition at a time."""
    waiting: deque[tuple[Row, str]] = deque()

    def read() -> Iterator[Cells]:
        for row in table:
            cells, fault = cells_in(table, row, prepared.columns, "left unmatched")
            waiting.append((row, fault))
            yield cells

    source = Provenance(prepared.scoring)
    if scheduler:
        from semkin.api.cluster import matched_parts

        parts = matched_parts(scheduler, prepared, read(), total)
    else:
        every = prepared.matcher.run(read(), total)
        parts = (MatchedPart(prepared.matcher, verdicts, source) for verdicts in every)
    for part in parts:
        own = [waiting.popleft() for _ in part.verdicts.rows]
        part.faults = [fault for _, fault in own]
        yield [row for row, _ in own], part


def _in_graph(
    session: Session, given: Any, options: MatchOptions
) -> tuple[GraphRows | None, LinkWriter | None]:
    if graph := session.restarting(lambda: graph_rows(session, given, options.node_label)):
        options.text = options.text or graph.text
    if options.write is None:
        return graph, None
    return graph, match_writer(session, options.write, graph, stored_target(session, options.to))


@contextmanager
def _opened(source: Any, options: MatchOptions) -> Iterator[tuple[Table, Notes]]:
    if not is_file(source):
        options.refuse("a file", "sheet", "header", "encoding")
    with (
        reading([source] if is_file(source) else [], options.encoding, options.sheet) as notes,
        open_rows(source, options.text, options.sheet, options.header) as table,
    ):
        yield table, notes


def match(session: Session, given: Any, options: MatchOptions) -> Matching:
    graph, writer = _in_graph(session, given, options)
    given = graph.rows if graph else given
    if isinstance(given, str) and not os.path.exists(given):  # noqa: PTH110
        raise InputError(f"There is no file {given[:80]!r}. To match one text, put it in a list.")
    source = given if is_file(given) else records_of(given, "rows")
    total = None if is_file(given) else len(source)
    # With no rows, one stands in, so that the target and the options are still checked.
    stand_in = dict.fromkeys(map(str, getattr(given, "columns", options.text or ["text"])), "a")
    with _opened(source or [stand_in], options) as (table, notes):
        prepared = session.restarting(lambda: prepare(session, table, options))
        found = list(matched(prepared, table, total, options.scheduler)) if source else []
    if is_file(given):
        keys = [name for name, _ in distinct(list(map(Column, table.columns)))]
        source = [dict(zip(keys, row.cells, strict=True)) for rows, _ in found for row in rows]
    parts = [part for _, part in found]
    matching = Matching(
        parts,
        given if hasattr(given, "to_dict") else source,  # A frame or a series keeps its index.
        options.k,
        _summary(part.summary() for part in parts),
        dict(prepared.scoring.options),
        [*notes, *prepared.notes],
    )
    if graph and writer:
        matching.written = writer.write(graph.links(matching))
    return matching


def match_file(
    session: Session,
    path: Source,
    output: Source | None,
    default: str | None,
    options: MatchOptions,
) -> Info:
    graph, writer = _in_graph(session, path, options)
    source: Any = graph.rows if graph else path
    inputs = list(filter(is_file, (source, options.to, options.examples)))
    written = TableOutput(output, inputs=inputs, default=default or ".csv")
    counts: list[Counter[str]] = []
    found: list[list[MatchHit]] = []

    def rows(table: Table, total: int | None) -> Iterator[list[Any]]:
        for own, part in matched(prepared, table, total, options.scheduler):
            counts.append(part.summary())
            for row, hits, why in zip(own, part.hits(), part.why(), strict=True):
                if writer:
                    found.append(hits)
                yield [*row.cells, *cells_of(hits, why, options.k)]

    with _opened(source, options) as (table, notes):
        if table.separator == "\t" and not default:
            written = TableOutput(output, inputs=inputs, default=".tsv")
        prepared = session.restarting(lambda: prepare(session, table, options))
        total = len(graph.rows) if graph else None
        if not graph and is_heard() and os.path.isfile(path):  # noqa: PTH113 - A pipe can be read only once.
            with open_rows(path, options.text, options.sheet, options.header) as again:
                total = sum(1 for _ in again)
        written.write(added_to(table.columns, *added_columns(options.k)), rows(table, total))
    report = _summary(counts) | {"notes": [*notes, *prepared.notes]}
    return report | {"written": writer.write(graph.links(found))} if graph and writer else report


def _summary(parts: Iterable[Counter[str]]) -> dict[str, Any]:
    total = sum(parts, Counter())
    return {name: total[name] for name in SUMMARY}
