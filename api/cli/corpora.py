"""The commands `load corpus` and `rules`."""

from dataclasses import astuple, fields
from pathlib import Path
from typing import Annotated

import typer

from semkin.api import Semkin
from semkin.api.cli.base import (
    Encoding,
    Force,
    HasHeader,
    Json,
    Replace,
    Scheduler,
    Sheet,
    StoredAs,
    as_given,
    command,
    load_app,
    noting,
    print_json,
    print_notes,
    print_report,
    print_table,
)
from semkin.api.cli.datasets import describe
from semkin.api.display import announce
from semkin.engine.measures.snippets.association import Rule
from semkin.engine.measures.snippets.samples import SNIPPETS


@command("corpus", load_app)
def load_corpus(
    kin: Semkin,
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE...", help="Files and folders; with --snippets-from, terms."),
    ] = None,
    name: StoredAs = None,
    append: Annotated[bool, typer.Option("--append", help="Add to the corpus.")] = False,
    replace: Replace = False,
    force: Force = False,
    split: Annotated[
        str | None,
        typer.Option(
            metavar="sentences|lines|rows", help="What a snippet is. [default: sentences]"
        ),
    ] = None,
    text: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="A table's column of text. Repeat it for several."),
    ] = None,
    header: HasHeader = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    language: Annotated[str | None, typer.Option(help="Such as de. [default: en]")] = None,
    from_ontology: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Load an ontology's definitions and examples."),
    ] = None,
    snippets_from: Annotated[
        str | None, typer.Option(metavar="URL", help="Search a MediaWiki site or SearXNG instance.")
    ] = None,
    terms_from: Annotated[
        Path | None, typer.Option(metavar="FILE", help="More terms to search for, one a line.")
    ] = None,
    snippets: Annotated[
        int | None, typer.Option(help=f"The results to fetch for each term. [default: {SNIPPETS}]")
    ] = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Cut text files, folders or tables into snippets, and count which words occur together."""
    files, terms = ([], sources or []) if snippets_from else (sources or [], [])
    if terms_from:
        from semkin.loaders.tables.lists import read_lines

        with noting([terms_from], encoding):
            terms += (line for _, line in read_lines(terms_from))
    report = kin.load_corpus(
        map(Path, files),
        name=name,
        from_ontology=from_ontology,
        snippets_from=snippets_from,
        terms=terms,
        snippets=snippets,
        split=split,
        text=text or (),
        sheet=sheet,
        encoding=None if terms_from else encoding,
        header=header,
        language=language,
        append=append,
        replace=replace,
        force=force,
        scheduler=scheduler,
    )
    print_notes(report["notes"])
    if as_json:
        print_report(report)
    elif append:
        print(f"Added {report['added']:,} to {report['name']}, which has {describe(report)}.")
    else:
        print(f"Loaded {report['name']}: {describe(report)}.")


@command("rules")
def rules(
    kin: Semkin,
    term: Annotated[str, typer.Argument(help="A word or a phrase.")],
    corpus: Annotated[str, typer.Option(help="The corpus to count in.")],
    k: Annotated[int, typer.Option("-k", help="The most rules to list.")] = 20,
    min_support: Annotated[
        float, typer.Option(help="A rule's least snippets, or below 1 their least share.")
    ] = 2,
    min_confidence: Annotated[float, typer.Option(help="A rule's least confidence.")] = 0,
    as_json: Json = False,
) -> None:
    """List a term's association rules: the words whose snippets tend to hold it."""
    found = kin.rules(
        as_given(term), corpus, k, min_support=min_support, min_confidence=min_confidence
    )
    if as_json:
        print_json([rule.as_dict() for rule in found])
    elif found:
        print_table([field.name for field in fields(Rule)], map(astuple, found))
    if not found:
        announce("Too little evidence for a rule. Lower --min-support or --min-confidence.")
