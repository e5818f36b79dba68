"""Load a corpus from files, texts, an ontology or a search service."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext

from semkin.api.arguments import APPEND, REPLACE, listed, nameless, strings
from semkin.api.session import WORDNET, Info, Session, info_of
from semkin.engine.arrays.threads import Threads, Workers
from semkin.engine.data.corpus import Corpus
from semkin.engine.data.ontology import Ontology
from semkin.engine.data.store import DAMAGED, Dataset, dataset_name
from semkin.engine.errors import ConflictError, InputError
from semkin.engine.knowledge.corpora.build import CorpusBuilder
from semkin.engine.knowledge.corpora.cutting import Document
from semkin.engine.measures.snippets.samples import SNIPPETS
from semkin.engine.messages import Option, some_of
from semkin.engine.scoring.batches import as_input
from semkin.loaders.files import Source


def load_corpus(
    session: Session,
    *files: Source | Iterable[Source],
    name: str | None = None,
    texts: Iterable[str] | None = None,
    from_ontology: str | None = None,
    snippets_from: str | None = None,
    terms: str | Iterable[str] = (),
    snippets: int | None = None,
    split: str | None = None,
    text: str | Sequence[str] = (),
    sheet: str | None = None,
    header: bool | None = None,
    language: str | None = None,
    append: bool = False,
    replace: bool = False,
    force: bool = False,
    scheduler: str | None = None,
) -> Info:
    from semkin.loaders.corpora import documents as loader
    from semkin.loaders.corpora.sources import refuse_options

    paths = [_as_path(path) for given in files for path in listed(given)]
    given = [bool(paths), texts is not None, bool(from_ontology), bool(snippets_from)]
    if sum(given) != 1:
        others = Option("from_ontology"), ", ", Option("snippets_from"), " or ", Option("texts")
        raise InputError("Give one source: files, ", *others, ".")
    wanted = [str(as_input(term, "A term")) for term in listed(terms)]
    if bool(wanted) != bool(snippets_from):
        raise InputError(
            Option("snippets_from"), " and the terms to search for go together. Give both."
        )
    name = _name_to_load(session, name, from_ontology, append, replace)
    split = (split or ("rows" if from_ontology or snippets_from else "sentences")).lower()
    reader = loader.FileReader(strings(text), sheet, header, split == "sentences")
    if not paths:
        reader.refuse_table_options()
    if not snippets_from:
        refuse_options("a search service", snippets=snippets)
    notes: list[str] = []
    before: list[int] = []

    def documents() -> Iterable[Document]:
        if from_ontology:
            dataset = session.dataset(from_ontology, Ontology)
            return loader.ontology_documents(session.open(dataset, Ontology).whole, dataset.name)
        if snippets_from:
            from semkin.loaders.snippets import open_source

            source = open_source(snippets_from, session.cache_folder / "snippets")
            return loader.found_documents(
                source, wanted, SNIPPETS if snippets is None else snippets, notes
            )
        return reader.documents(paths) if texts is None else [loader.text_document(texts)]

    def make(current: Dataset | None) -> Corpus | None:
        base = session.open(session.dataset(name), Corpus).whole if append and current else None
        before.append(len(base) if base else 0)
        with _workers(session, scheduler) as workers:
            builder = CorpusBuilder(_language(language, base), base, workers)
            builder.add(documents(), split)
            corpus = builder.build()
        notes.extend(_named("Skipped, as neither text nor a table:", reader.skipped))
        notes.extend(_named("No words were found in", builder.empty))
        notes.extend(_named("Text that was there already was left out of", builder.repeated))
        return None if corpus is base else corpus

    info = info_of(session.publish(name, Corpus, make, overwrite=append or replace, force=force))
    return {**info, "added": int(info["snippets"]) - before[0], "notes": notes}


def _name_to_load(
    session: Session, name: str | None, ontology: str | None, append: bool, replace: bool
) -> str:
    if not name and not ontology:
        raise nameless("corpus")
    prefix = "" if name or dataset_name(str(ontology)) == WORDNET else f"{ontology}-"
    name = dataset_name(name or f"{prefix}definitions")
    current = session.store.find(name, fresh=True)
    if current and current.kind == Corpus.kind and not (append or replace):
        ways = APPEND, " or ", REPLACE, ", or choose another name."
        raise ConflictError(f"{name!r} is already loaded. Add ", *ways)
    if current and current.kind == DAMAGED and append:
        raise ConflictError(f"Dataset {name!r} is damaged. Load it again with ", REPLACE, ".")
    return name


def _workers(session: Session, scheduler: str | None) -> AbstractContextManager[Workers]:
    if not scheduler:
        return nullcontext(Threads(session.threads))
    from semkin.loaders.cluster import open_cluster

    return open_cluster(scheduler)


def _as_path(given: object) -> Source:
    if isinstance(given, os.PathLike) or (isinstance(given, str) and os.path.exists(given)):  # noqa: PTH110
        return given
    fault = f"{repr(given)[:200]}: there is no such file."
    raise InputError(fault, " Check the path, or pass text as ", Option("texts"), ".")


def _language(given: str | None, base: Corpus | None) -> str:
    if given is None:
        return base.language if base else "en"
    if not (code := re.fullmatch(r"([a-z]{2,3})([-_]\w+)*", given.lower())):
        raise InputError(Option("language"), f" takes a code such as en or de, not {given[:40]!r}.")
    if base and base.language != code[1]:
        raise InputError(
            f"The corpus's language is {base.language}. Leave out ", Option("language"), "."
        )
    return code[1]


def _named(what: str, names: list[str]) -> list[str]:
    return [f"{what} {some_of([name or 'these texts' for name in names])}."] if names else []
