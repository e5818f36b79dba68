"""Put two ontologies, stored or in files, to the engine's alignment."""

import os
from dataclasses import InitVar, astuple, fields
from pathlib import Path
from typing import Any

from semkin.api.session import Session
from semkin.api.writing import LinkWriter
from semkin.engine.data.links import Link, Written
from semkin.engine.data.records import Record, lazy, record
from semkin.engine.errors import InputError
from semkin.engine.knowledge.ontologies import Knowledge
from semkin.engine.knowledge.resources import Resources
from semkin.engine.messages import Call, Message, Option
from semkin.engine.text.function_words import base_language
from semkin.loaders.files import Source, reading
from semkin.loaders.ontologies.sssom import is_sssom, write_sssom
from semkin.loaders.pretrained import word_vectors
from semkin.loaders.tables.cells import Column
from semkin.loaders.tables.writer import TableOutput


@record(frozen=True)
class Correspondence(Record):
    """Two concepts that mean the same. `score` is their names' likeness, and `confidence` the
    chance that the pair is right."""

    source_id: str
    source_label: str
    target_id: str
    target_label: str
    score: float
    confidence: float
    why: str


@record(eq=False, repr=False)
class Alignment(Record, list[Correspondence]):
    """The surest first. No concept is in two pairs."""

    found: InitVar[list[Correspondence]]
    source: str
    target: str
    source_concepts: int
    target_concepts: int
    notes: list[str]
    pairs: list[Correspondence] = lazy(list)
    written: Written | None = None

    def __post_init__(self, found: list[Correspondence]) -> None:
        self.extend(found)

    def to_frame(self) -> Any:
        """A pandas data frame, which has its columns even if it has no rows."""
        import pandas

        frame = pandas.DataFrame(map(astuple, self), columns=[name for name, _ in _COLUMNS])
        return frame.astype({name: kind for name, kind in _COLUMNS if kind is float})

    def write(self, path: Source | None) -> None:
        """SSSOM if the name ends in .sssom.tsv, or else the table that it says. None is stdout."""
        output = TableOutput(path, inputs=[self.source, self.target])
        if path is not None and is_sssom(path):
            write_sssom(path, self.source, self.target, list(map(astuple, self)))
        else:
            output.write(_COLUMNS, map(astuple, self))


_COLUMNS = [Column(f.name, float if f.type is float else str) for f in fields(Correspondence)]


def resources_for(session: Session, knowledge: Knowledge) -> Resources:
    return Resources(knowledge, word_vectors=word_vectors, english=session.english)


def align(
    session: Session,
    source: Source,
    target: Source,
    least: float,
    stored_only: bool,
    write: str | None,
) -> Alignment:
    from semkin.engine.matching.alignment.pairing import Pairing

    notes: list[str] = []
    given = [_located(session, own, stored_only) for own in (source, target)]
    if len({own.resolve() if isinstance(own, Path) else own for own in given}) == 1:
        raise InputError(
            f"{os.fspath(source)!r} is both the source and the target, so each concept would only "
            "pair with itself. Give two ontologies."
        )
    sides = [
        _read(own, notes) if isinstance(own, Path) else session.knowledge(session.ontologies(own))
        for own in given
    ]
    writer = None if write is None else _writer(session, write, sides)
    here, there = (side.whole for side in sides)
    if base_language(here.language) != base_language(there.language):
        notes.append(
            f"The source is in {here.language!r} and the target in {there.language!r}. "
            "Names are not translated, so few concepts may pair."
        )
    pairing = Pairing(
        resources_for(session, sides[0]), resources_for(session, sides[1]), session.threads
    )
    found = [
        Correspondence(here.ids[a], here.label(a), there.ids[b], there.label(b), score, chance, why)
        for a, b, score, chance, why in pairing.chosen(least)
    ]
    if not found:
        notes.append(_why_none(least, len(pairing.chosen(0))))
    links = (Link(p.source_id, p.target_id, p.score, p.confidence, p.why) for p in found)
    written = writer.write(links) if writer else None
    return Alignment(found, str(given[0]), str(given[1]), len(here), len(there), notes, written)


def _writer(session: Session, kind: str, sides: list[Knowledge]) -> LinkWriter:
    source, target = (side.origin for side in sides)
    if source is None or target is None:
        fix = " joins stored concepts. Store each file with ", Call("load_ontology")
        raise InputError(Option("write"), *fix, ", and give its name.")
    return LinkWriter(session, kind, "align", source.dataset, target.dataset)


def _why_none(least: float, weaker: int) -> str:
    if not weaker:
        return "No concept of one ontology is like a concept of the other."
    start = f"No pair has a confidence of {least:g}. Weaker pairs: {weaker:,}; a lower "
    return Message(start, Option("min_confidence"), " shows them.")


def _located(session: Session, given: Source, stored_only: bool) -> str | Path:
    """A stored ontology's name, or else a path. Text that could be either is the name."""
    if not isinstance(given, str | os.PathLike) or not os.fspath(given).strip():
        raise InputError("Give the source and the target each as an ontology's name or a file.")
    if not stored_only:
        if isinstance(given, str) and "://" in given:
            raise InputError("Nothing is fetched from an address. Give a file, or load it first.")
        if not isinstance(given, str) or session.means_file(given):
            return Path(given)
    return session.ontologies(os.fspath(given))[0].name


def _read(path: Path, notes: list[str]) -> Knowledge:
    from semkin.engine.data.build import build
    from semkin.loaders.ontologies.reader import read_ontology

    try:
        with reading([path]) as noted:
            draft = read_ontology([path])
            ontology = build(draft)
    except InputError as error:
        if not _mentions_option(error.message):
            raise
        way = " That is for ", Call("load_ontology"), ": load the file, and align it by its name."
        raise InputError(error.message, *way) from None
    notes += [*noted, *draft.notes]
    return Knowledge(lambda: ontology)


def _mentions_option(part: object) -> bool:
    return isinstance(part, Option) or any(map(_mentions_option, getattr(part, "parts", ())))
