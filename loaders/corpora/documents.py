"""Text files, folders, tables, ontologies and search results, as the documents of a corpus."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby, islice, pairwise
from pathlib import Path
from typing import IO

from semkin.engine.data.ontology import Ontology
from semkin.engine.data.snippets import SnippetSource
from semkin.engine.errors import InputError
from semkin.engine.knowledge.corpora.cutting import Document, sentences
from semkin.engine.messages import Option
from semkin.engine.progress import report, track
from semkin.loaders.corpora.sources import (
    TABLES,
    TEXT_COLUMNS,
    SourceFile,
    doubt_other_text,
    files_in,
    refuse_options,
    report_use,
)
from semkin.loaders.files import COMPRESSED, Source, open_text, suffix_of
from semkin.loaders.tables.reader import open_table

Passages = Iterator[tuple[int, str]]

_WIDEST_WRAP = 100
_SAMPLE_LINES = 500
_USUAL_COMPRESSION = 3


@dataclass
class FileReader:
    """Streams files. `columns`, `sheet` and `header` are for those that are tables."""

    columns: Sequence[str] = ()
    sheet: str | None = None
    header: bool | None = None
    unwrap: bool = True
    """Whether to join lines that were broken only to fit a page."""
    skipped: list[str] = field(default_factory=list)
    """The files in folders that are neither text nor tables."""

    def documents(self, sources: Iterable[Source]) -> Iterator[Document]:
        files = [found for source in sources for found in files_in(source, self.skipped)]
        if not any(map(self._is_table, files)):
            self.refuse_table_options()
        sizes = [path.stat().st_size if os.path.isfile(path) else 0 for path, _, _ in files]  # noqa: PTH113
        done, total = 0, sum(sizes)
        for file, size in zip(files, sizes, strict=True):
            path = file.path
            passages = self._rows(path) if self._is_table(file) else self._lines(path)
            scale = _USUAL_COMPRESSION if path.suffix.lower() in COMPRESSED else 1
            yield Document(file.name, _reported(passages, range(done, done + size), scale, total))
            done += size

    def refuse_table_options(self) -> None:
        refuse_options("a table", text=self.columns, sheet=self.sheet, header=self.header)

    def _is_table(self, file: SourceFile) -> bool:
        return suffix_of(file.path) in TABLES or bool(self.columns and not file.is_in_folder)

    def _rows(self, path: Path) -> Passages:
        with open_table(
            path, TEXT_COLUMNS, chosen=self.columns, header=self.header, sheet=self.sheet
        ) as table:
            columns = list(map(table.column, self.columns)) or [0]
            if not self.columns and len(table.columns) > 1:
                columns = [table.require(TEXT_COLUMNS, None, "the text", Option("text"))]
                doubt_other_text(table, [c for c in range(len(table.columns)) if c not in columns])
            rows = used = 0
            for row in table:
                rows += 1
                if (text := "\n".join(map(row.text, columns))).strip():
                    used += 1
                    yield row.number, text
                else:
                    table.leave(row, "skipped for want of a text")
            report_use(table, used, rows, {"text from": columns})

    def _lines(self, path: Path) -> Passages:
        with open_text(path) as text:
            lines = _numbered(text, path)
            sample = list(islice(lines, _SAMPLE_LINES))
            is_wrapped = self.unwrap and _is_wrapped([line for _, line in sample if line])
            yield from _paragraphs(chain(sample, lines)) if is_wrapped else chain(sample, lines)


def _numbered(text: IO[str], path: Path) -> Passages:
    number = 0
    try:
        for number, line in enumerate(text, 1):
            yield number, line.strip()
    except UnicodeDecodeError as error:
        number += 1 + error.object.count(b"\n", 0, error.start)
        raise InputError(
            f"{path}, line {number}: not {error.encoding} text, as the lines before it are. "
            "Fix the line, or save the file again as UTF-8."
        ) from None


def _is_wrapped(lines: list[str]) -> bool:
    """Whether short lines run on: sentences end inside them, and the next starts in lower case."""
    fitting = sum(len(line) <= _WIDEST_WRAP for line in lines)
    inner_stops = sum(len(sentences(line)) > 1 for line in lines)
    run_on = sum(
        len(line) > _WIDEST_WRAP // 3 and line[-1] not in ".!?" and following[0].islower()
        for line, following in pairwise(lines)
    )
    has_capitals = not all(map(str.islower, lines))
    return (
        fitting > 0.95 * len(lines) and has_capitals and min(inner_stops, run_on) > len(lines) / 8
    )


def _paragraphs(lines: Iterable[tuple[int, str]]) -> Passages:
    for is_filled, paragraph in groupby(lines, key=lambda line: bool(line[1])):
        if is_filled:
            numbers, texts = zip(*paragraph, strict=True)
            yield numbers[0], " ".join(texts)


def _reported(passages: Passages, span: range, scale: int, total: int) -> Passages:
    """Move the bar through a file's span of all the bytes."""
    characters = 0
    for count, passage in enumerate(passages):
        if count % 256 == 0:
            report("Reading text", min(span.start + characters // scale, span.stop), total or None)
        characters += len(passage[1])
        yield passage


def text_document(texts: Iterable[str]) -> Document:
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise InputError(f"texts must be a list of strings, not {repr(texts)[:40]}.")

    def passages() -> Passages:
        for number, text in enumerate(track(texts, "Reading text"), 1):
            if not isinstance(text, str):
                raise InputError(f"Text {number} must be a string, not {repr(text)[:40]}.")
            yield number, text

    return Document("", passages())


def ontology_documents(ontology: Ontology, name: str) -> Iterator[Document]:
    """Each definition after the names that it defines, and each example."""
    if not len(ontology.definitions.data) + len(ontology.examples.data):
        raise InputError(f"Ontology {name!r} has no definitions or examples. Load text files.")
    names, offsets = list(ontology.names.texts), ontology.names.offsets.tolist()
    rows = zip(ontology.ids, ontology.definitions, ontology.examples, strict=True)
    for concept, row in enumerate(track(rows, "Reading definitions", len(ontology))):
        concept_id, definition, examples = row
        defined = ", ".join(names[offsets[concept] : offsets[concept + 1]])
        texts = [f"{defined}: {definition}"] * bool(definition) + examples.splitlines()
        if texts:
            yield Document(f"{name}/{concept_id}", [(0, text) for text in texts])


def found_documents(
    source: SnippetSource, terms: Sequence[str], most: int, notes: list[str]
) -> list[Document]:
    """The results for some terms, by the page that they are from."""
    pages: dict[str, dict[str, None]] = defaultdict(dict)
    for term in track(terms, "Searching", every=1):
        snippets = source.search(term, most)
        if not snippets:
            notes.append(f"Nothing was found for {term!r}.")
        for text, page in snippets:
            pages[page][text] = None
    return [Document(page, [(0, text) for text in texts]) for page, texts in pages.items()]
