"""Concepts as JSON objects or graph nodes, whose keys have the usual names of columns."""

from collections.abc import Mapping
from typing import Any

from semkin.loaders.ontologies.common import headings
from semkin.loaders.ontologies.common.collector import EXACT, LABEL, Collector
from semkin.loaders.ontologies.common.extras import EXTRAS, read_extra
from semkin.loaders.ontologies.common.options import OntologyOptions
from semkin.loaders.ontologies.common.reading import Reading
from semkin.loaders.tables.reader import column_key


class Record:
    """The keys that it is asked for count as used, once `account` is called."""

    def __init__(self, fields: Mapping[Any, Any], options: OntologyOptions) -> None:
        self._fields = {column_key(str(key)): (str(key), value) for key, value in fields.items()}
        self._options = options
        self.used: set[str] = set()
        ids = self._texts([*headings.FOR_ID, "code"], options.id)
        self.id = ids[0][0] if ids else ""
        self.labels = self._texts([*headings.FOR_LABEL, "text"], options.label)

    def get(self, usual: list[str], chosen: str | None = None) -> Any:
        for key in [column_key(chosen)] if chosen else usual:
            name, value = self._fields.get(key, ("", None))
            if value is not None:
                self.used.add(name)
                return value
        return None

    def account(self, reading: Reading) -> None:
        for name, value in self._fields.values():
            if value is not None and not (isinstance(value, str | list | dict) and not value):
                (reading.used if name in self.used else reading.left)[repr(name[:40])] += 1
        for option in ("id", "label", "synonyms", "definition", "child"):
            chosen = getattr(self._options, option)
            if chosen and self._fields.get(column_key(chosen), ("",))[0] in self.used:
                reading.options.add(option)

    def describe(self, id: str, into: Collector) -> None:
        entry, options = into.entries[id], self._options
        for kind, texts in (
            (LABEL, self.labels),
            (EXACT, self._texts(headings.FOR_SYNONYMS, options.synonyms)),
        ):
            for text, language in texts:
                entry.name(text, kind, language)
        for text, language in self._texts(headings.FOR_DEFINITION, options.definition):
            entry.define(text, language)
        entry.names[:] = dict.fromkeys(entry.names)
        entry.examples = ()
        for extra in EXTRAS:
            for text, _ in self._texts([column_key(extra)]):
                read_extra(extra, text, id, into)

    def _texts(self, usual: list[str], chosen: str | None = None) -> list[tuple[str, str]]:
        """Texts and their languages, from a text, a list, or either of those for each language."""
        value = self.get(usual, chosen)
        by_language = value.items() if isinstance(value, dict) else [("", value)]
        return [
            (str(item).strip(), language)
            for language, items in by_language
            if language == "" or headings.LANGUAGE_TAG.fullmatch(str(language))
            for item in (items if isinstance(items, list | tuple | set) else [items])
            if isinstance(item, str | int | float) and str(item).strip()
        ]
