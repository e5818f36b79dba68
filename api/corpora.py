"""The facade's ways to load a corpus, and to read its association rules."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from semkin.api.comparing import Comparing
from semkin.api.datasets import info_of
from semkin.api.session import WORDNET, restarting
from semkin.engine.arrays.threads import Threads, Workers
from semkin.engine.data.corpus import Corpus
from semkin.engine.data.ontology import Ontology
from semkin.engine.data.store import Dataset, dataset_name
from semkin.engine.errors import ConflictError, InputError
from semkin.engine.knowledge.corpora.build import CorpusBuilder
from semkin.engine.knowledge.corpora.cutting import Document
from semkin.engine.measures.snippets.association import Rule, rules_of
from semkin.engine.measures.snippets.finders import finder_of
from semkin.engine.measures.snippets.queries import queries_of
from semkin.engine.measures.snippets.samples import SNIPPETS
from semkin.engine.scoring.batches import as_input
from semkin.engine.scoring.measure import Setting
from semkin.loaders.files import Source

_MOST_NAMED = 5
_K = Setting("k", 20, "The most rules", low=1)
_MIN_SUPPORT = Setting("min_support", 2.0, "A rule's least snippets, or below 1 their least share")
_MIN_CONFIDENCE = Setting("min_confidence", 0.0, "A rule's least confidence", high=1)


class _NothingNewError(Exception):
    """An append that adds nothing leaves the version, and what was derived from it, alone."""


class Corpora(Comparing):
    def load_corpus(
        self,
        *files: Source | Iterable[Source],
        name: str | None = None,
        texts: Iterable[str] | None = None,
        from_ontology: str | None = None,
        snippets_from: str | None = None,
        terms: str | Iterable[str] = (),
        snippets: int = SNIPPETS,
        split: str | None = None,
        text: str | Sequence[str] = (),
        sheet: str | None = None,
        header: bool | None = None,
        language: str | None = None,
        append: bool = False,
        replace: bool = False,
        scheduler: str | None = None,
    ) -> dict[str, Any]:
        """Load files and folders, `texts`, an ontology's definitions, or live results for `terms`.

        `split` is "sentences", "lines" or "rows", and `text` names a table's columns of text.
        Returns the corpus's `info`, with how many snippets were "added", and "notes".
        """
        from semkin.loaders.corpora import documents as loader

        paths = [_as_path(path) for given in files for path in _listed(given)]
        given = [bool(paths), texts is not None, bool(from_ontology), bool(snippets_from)]
        if sum(given) != 1:
            raise InputError("Give one source: files, --from-ontology, --snippets-from or texts=.")
        wanted = [str(as_input(term, "A term")) for term in _listed(terms)]
        if bool(wanted) != bool(snippets_from):
            raise InputError("--snippets-from and the terms to search for go together. Give both.")
        name = self._name_to_load(name, from_ontology, append, replace)
        split = (split or ("rows" if from_ontology or snippets_from else "sentences")).lower()
        reader = loader.FileReader(
            list(map(str, _listed(text))), sheet, header, split == "sentences"
        )
        notes: list[str] = []
        before: list[int] = []

        def documents() -> Iterable[Document]:
            if from_ontology:
                dataset = self._dataset(from_ontology, Ontology)
                return loader.ontology_documents(self._open(dataset, Ontology).whole, dataset.name)
            if snippets_from:
                from semkin.loaders.snippets import open_source

                source = open_source(snippets_from, self.cache_folder / "snippets")
                return loader.found_documents(source, wanted, snippets, notes)
            return reader.documents(paths) if texts is None else [loader.text_document(texts)]

        def make(current: Dataset | None) -> Corpus:
            base = self._open(self._dataset(name), Corpus).whole if append and current else None
            before.append(len(base) if base else 0)
            with self._workers(scheduler) as workers:
                builder = CorpusBuilder(_language(language, base), base, workers)
                builder.add(documents(), split)
                corpus = builder.build()
            notes.extend(_named("Skipped, as neither text nor a table:", reader.skipped))
            notes.extend(_named("No words were found in", builder.empty))
            notes.extend(_named("Text that was there already was left out of", builder.repeated))
            if corpus is base:
                raise _NothingNewError
            return corpus

        try:
            info = info_of(self._load(name, Corpus, make, overwrite=append or replace))
        except _NothingNewError:
            info = info_of(self._dataset(name))
        return {**info, "added": int(info["snippets"]) - before[0], "notes": notes}

    @restarting
    def rules(
        self,
        /,
        term: str | Sequence[str],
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
        [query] = queries_of([as_input(term, "The term")])
        return rules_of(
            finder_of(self._open(self._dataset(corpus, Corpus), Corpus)),
            query,
            int(_K.parse(k)),
            float(_MIN_SUPPORT.parse(min_support)),
            float(_MIN_CONFIDENCE.parse(min_confidence)),
        )

    def _name_to_load(
        self, name: str | None, ontology: str | None, append: bool, replace: bool
    ) -> str:
        if append and replace:
            raise InputError("--append keeps what is there, and --replace does not. Give one.")
        if not name and not ontology:
            raise InputError("The corpus needs a name to be stored under. Give one with --name.")
        prefix = "" if name or dataset_name(str(ontology)) == WORDNET else f"{ontology}-"
        name = dataset_name(name or f"{prefix}definitions")
        current = self.store.find(name, fresh=True)
        if current and current.kind == Corpus.kind and not (append or replace):
            raise ConflictError(
                f"{name!r} is already loaded. Add --append or --replace, or choose another name."
            )
        if current and current.kind == "damaged" and append:
            raise ConflictError(f"Dataset {name!r} is damaged. Load it again with --replace.")
        return name

    def _workers(self, scheduler: str | None) -> AbstractContextManager[Workers]:
        if not scheduler:
            return nullcontext(Threads(self.threads))
        from semkin.loaders.corpora.cluster import open_cluster

        return open_cluster(scheduler)


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)


def _as_path(given: object) -> Source:
    if isinstance(given, os.PathLike) or (isinstance(given, str) and os.path.exists(given)):  # noqa: PTH110
        return given
    raise InputError(
        f"{repr(given)[:200]}: there is no such file. Check the path, or pass text as texts=."
    )


def _language(given: str | None, base: Corpus | None) -> str:
    if given is None:
        return base.language if base else "en"
    if not (code := re.fullmatch(r"([a-z]{2,3})([-_]\w+)*", given.lower())):
        raise InputError(f"--language takes a code such as en or de, not {given[:40]!r}.")
    if base and base.language != code[1]:
        raise InputError(f"The corpus's language is {base.language}. Leave out --language.")
    return code[1]


def _named(what: str, names: list[str]) -> list[str]:
    shown = ", ".join(name or "these texts" for name in names[:_MOST_NAMED])
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return [f"{what} {shown}{more}."] if names else []
