"""The commands `search`, `nearest`, `duplicates` and `concept`."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from semkin.api import Groups, Hits, Semkin
from semkin.api.arguments import THRESHOLD
from semkin.api.cli.base import (
    Encoding,
    HasHeader,
    Json,
    MeasureOption,
    OntologyOption,
    Output,
    ScoringOptions,
    Sheet,
    Write,
    announce_written,
    as_given,
    check_json,
    command,
    noting,
    print_json,
    print_notes,
    print_table,
    read_text,
    warn_unknown,
    worked_out,
)
from semkin.api.cli.explaining import print_explanation
from semkin.api.display import announce
from semkin.engine.data.inputs import ConceptRef, Input
from semkin.engine.errors import InputError
from semkin.engine.measures import MEASURES
from semkin.engine.scoring.reasons import reason_of
from semkin.engine.search.filters import OPERATORS

if TYPE_CHECKING:
    from semkin.loaders.tables.writer import TableOutput

QueryArgument = Annotated[
    list[str] | None, typer.Argument(help="A text or a concept's id. Several make a set.")
]
TextFile = Annotated[Path | None, typer.Option(help="Read the text from this file.")]
CountOption = Annotated[int, typer.Option("-k", help="The most results.")]
Explain = Annotated[bool, typer.Option("--explain", help="Say why, in full.")]
Exhaustive = Annotated[bool, typer.Option("--exhaustive", help="Score every item, to miss none.")]
Conditions = Annotated[
    list[str] | None,
    typer.Option(
        "--where",
        metavar="COLUMN=VALUE",
        help="Keep such items. Also !=, <, <=, > and >=. A value may end in *.",
    ),
]

_WIDEST_CELL = 70
_MOST_COLUMNS = 4


@command("search")
def search(
    kin: Semkin,
    options: ScoringOptions,
    query: QueryArgument = None,
    file: TextFile = None,
    queries: Annotated[
        Path | None, typer.Option(help="Search for each line of this file, or each row of a table.")
    ] = None,
    text: Annotated[str | None, typer.Option(help="That table's column of queries.")] = None,
    id: Annotated[str | None, typer.Option(help="That table's column of labels.")] = None,
    sheet: Sheet = None,
    header: HasHeader = None,
    encoding: Encoding = None,
    output: Output = None,
    k: CountOption = 10,
    min_score: Annotated[float, typer.Option(help="Leave out hits below this.")] = 0,
    where: Conditions = None,
    explain: Explain = False,
    exhaustive: Exhaustive = False,
    measure: MeasureOption = None,
    as_json: Json = False,
) -> None:
    """Rank a collection's items for a text or a set of concepts."""
    from semkin.loaders.tables.lists import read_list
    from semkin.loaders.tables.writer import TableOutput

    _require_collection(options)
    options |= {"min_score": min_score, "where": conditions_of(where), "exhaustive": exhaustive}
    if queries:
        if query or file:
            raise InputError("Give either one query, or --queries.")
        check_json(output, as_json)
        table = TableOutput(output, inputs=[queries], default=".json" if as_json else ".csv")
        with noting([queries], encoding, sheet):
            labels, texts = read_list(queries, text, id, sheet, header)
        find = partial(kin.search_many, list(map(as_given, texts)), k=k, measure=measure, **options)
        labelled = list(zip(labels, worked_out(kin, find, explain), strict=True))
        if as_json and not output:
            print_json([{"id": label} | hits.as_dict(explain) for label, hits in labelled])
        else:
            _write_batch(table, labelled, explain)
        return
    if text or id or sheet or output or header is not None:
        raise InputError("--text, --id, --sheet, --header and --output go with --queries.")
    with noting([file], encoding):
        given = _given(query, file)
    find_one = partial(kin.search, given, k=k, measure=measure, **options)
    hits = worked_out(kin, find_one, explain or not as_json)
    if as_json:
        print_json(hits.as_dict(explain))
        return
    _print_hits(hits, explain)
    warn_unknown(hits.unknown)


def _print_hits(hits: Hits, explain: bool) -> None:
    if not hits:
        announce("No item is related to the query.")
        return
    columns = list(hits[0].columns)[:_MOST_COLUMNS]
    texts = ["text"] * any(isinstance(hit.input, str) for hit in hits)
    rows = (
        [
            hit.score,
            hit.id,
            *(_short(hit.input) for _ in texts),
            *(_short(hit.columns[name]) for name in columns),
            reason_of(hit.explanation),
        ]
        for hit in hits
    )
    print_table(["score", "id", *texts, *columns, "why"], rows)
    for place, hit in enumerate(hits if explain else (), 1):
        print_table([f"Hit {place}", "score"], [(hit.id, hit.score)], " ")
        print_explanation(hit.explanation)


def _write_batch(table: "TableOutput", labelled: list[tuple[str, Hits]], explain: bool) -> None:
    from semkin.loaders.tables.cells import Column

    columns = next((list(hits[0].columns) for _, hits in labelled if hits), [])

    def rows() -> Iterator[list[object]]:
        for label, hits in labelled:
            for rank, hit in enumerate(hits, 1):
                why = [reason_of(hit.explanation)] if explain else []
                yield [label, rank, hit.id, hit.score, *hit.columns.values(), *why]
            if not hits:
                yield [label, *[None] * (3 + len(columns) + explain)]

    ours: list[str | Column] = ["query", Column("rank", int), "id", Column("score", float)]
    table.write([*ours, *columns, *["why"] * explain], rows())
    warn_unknown(list(dict.fromkeys(word for _, hits in labelled for word in hits.unknown)))


@command("nearest")
def nearest(
    kin: Semkin,
    options: ScoringOptions,
    query: QueryArgument = None,
    k: CountOption = 10,
    explain: Explain = False,
    measure: MeasureOption = None,
    as_json: Json = False,
) -> None:
    """List the concepts closest to a word, concept or text; with --corpus, the closest terms."""
    find = partial(kin.nearest, _given(query, None), k, measure, **options)
    found = worked_out(kin, find, explain)
    if as_json:
        print_json(found.as_dict(explain))
        return
    if not found:
        announce("Nothing is related to the query.")
    elif MEASURES[found.measure].needs == "corpus":
        print_table(["score", "term"], ((near.score, near.label) for near in found))
    else:
        rows = ((near.score, near.id, near.label, _short(near.definition)) for near in found)
        print_table(["score", "id", "label", "definition"], rows)
    for near in found if explain else ():
        print_table(["Neighbour", "score"], [(near.id, near.score)], " ")
        print_explanation(near.explanation)
    warn_unknown(found.unknown)


@command("duplicates")
def duplicates(
    kin: Semkin,
    options: ScoringOptions,
    threshold: Annotated[float, typer.Option(help="The least score of a pair.")] = THRESHOLD,
    k: Annotated[int | None, typer.Option("-k", help="Show only the k tightest groups.")] = None,
    where: Conditions = None,
    explain: Explain = False,
    exhaustive: Exhaustive = False,
    write: Write = None,
    measure: MeasureOption = None,
    as_json: Json = False,
) -> None:
    """Group the items of a collection that say the same thing."""
    _require_collection(options)
    options |= {"k": k, "where": conditions_of(where), "exhaustive": exhaustive, "write": write}
    find = partial(kin.duplicates, threshold=threshold, measure=measure, **options)
    groups = worked_out(kin, find, explain)
    if as_json:
        print_json(groups.as_dict(explain))
    elif groups:
        print_table(["group", "id", "item", "like", "score", "why"], _group_rows(groups))
        for pair in (pair for group in groups for pair in group.pairs if explain):
            print_table(["a", "b", "score"], [(pair.a, pair.b, pair.score)], " ")
            print_explanation(pair.explanation)
        print_notes(groups.notes)
    else:
        announce(f"No two items score {threshold:g} or more.")
    announce_written(groups.written)


def _group_rows(groups: Groups) -> Iterator[tuple[object, ...]]:
    """Each item after the first, beside the best pair that it is in."""
    for number, group in enumerate(groups, 1):
        best = {id: pair for pair in reversed(group.pairs) for id in (pair.a, pair.b)}
        first, *others = group.items
        yield number, first.id, _short(first.input), "", "", ""
        for item in others:
            pair = best[item.id]
            like = pair.a if pair.b == item.id else pair.b
            yield "", item.id, _short(item.input), like, pair.score, pair.reason


@command("concept")
def concept(
    kin: Semkin,
    id: Annotated[str, typer.Argument(help="An id or a name. With --find, part of a name.")] = "",
    find: Annotated[bool, typer.Option("--find", help="List the concepts that match.")] = False,
    k: Annotated[int, typer.Option("-k", help="The longest list.")] = 20,
    ontology: OntologyOption = None,
    as_json: Json = False,
) -> None:
    """Show a concept's names, definition and relatives. With no id, list the roots."""
    if find or not id:
        found = kin.find_concepts(id, k, ontology)
        if as_json:
            print_json([match.as_dict() for match in found])
        else:
            rows = ((c.id, c.label, c.child_count, _short(c.definition)) for c in found)
            print_table(["id", "label", "children", "definition"], rows)
        return
    details = kin.concept(id, ontology, k)
    if as_json:
        print_json(details.as_dict())
        return

    def listed(refs: list[ConceptRef], count: int) -> str:
        more = [f"{count - len(refs):,} more"] * (count > len(refs))
        return "; ".join([f"{ref.label} ({ref.id})" for ref in refs] + more)

    facts = [
        ("synonyms", "; ".join(details.synonyms)),
        ("definition", details.definition),
        ("parents", listed(details.parents, 0)),
        ("children", listed(details.children, details.child_count)),
        ("ancestors", listed(details.ancestors, details.ancestor_count)),
        ("descendants", details.descendant_count),
        *((r.relation + " (from)" * r.incoming, f"{r.label} ({r.id})") for r in details.relations),
    ]
    print_table([details.id, details.label], (fact for fact in facts if fact[1]))


def _require_collection(options: ScoringOptions) -> None:
    if "collection" not in options:
        raise InputError("Name the collection with --collection. `semkin list` shows each one.")


def _given(query: list[str] | None, file: Path | None) -> str | list[str]:
    if file and not query:
        return read_text(file)
    if file or not query:
        raise InputError("Give the text either as an argument or with --file.")
    return query if len(query) > 1 else as_given(query[0])


def conditions_of(conditions: list[str] | None) -> dict[str, dict[str, Any]]:
    """Conditions on several columns must all hold. Repeating `=` on one column allows either."""
    where: dict[str, dict[str, Any]] = {}
    for condition in conditions or ():
        if not (parts := re.fullmatch(f"(?s)(.+?)({'|'.join(OPERATORS)})(.*)", condition)):
            raise InputError(f"Write --where as column=value, not {condition[:40]!r}.")
        column, sign, value = parts.groups()
        tests = where.setdefault(column.strip(), {})
        tests[sign] = [*tests.get(sign, []), value] if sign in ("=", "!=") else value
    return where


def _short(given: Input) -> str:
    text = " ".join((given if isinstance(given, str) else ", ".join(given))[:1000].split())
    return text if len(text) <= _WIDEST_CELL else f"{text[: _WIDEST_CELL - 3]}..."
