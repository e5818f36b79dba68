"""Put a stored ontology under what was just read, which may name its concepts by id or by name."""

from semkin.engine.data.draft import Concept, Draft, resolved
from semkin.engine.errors import InputError
from semkin.loaders.ontologies.common.collector import (
    EXACT,
    LABEL,
    Collector,
    Entry,
    GivenName,
    Place,
)
from semkin.loaders.ontologies.common.naming import grouped, identity

_STORED = Place("the stored ontology")


def add_stored(stored: Draft, found: Collector, language: str | None) -> set[str]:
    """Returns the stored ids. Their labels and definitions stay, and new labels are synonyms.

    `language` is that of the new names which state none.
    """
    known = _StoredConcepts(stored)
    added = dict(found.entries)
    found.entries.clear()
    found.entries.update((c.id, _entry(c, stored.language)) for c in stored.concepts)
    meant: dict[str, str] = {}
    for id, entry in added.items():
        tag = language or found.language or stored.language
        entry.names = [name._replace(language=name.language or tag) for name in entry.names]
        is_only_a_name = any(name.text == id for name in entry.names[:1])
        meant[id] = known.by_id(id) or (is_only_a_name and known.by_name(id)) or id
        if known.by_id(meant[id]):
            entry.names = [name for name in entry.names if name.text != id]
            _note_conflicts(meant[id], entry, found)
        found.entries[meant[id]].absorb(entry)

    def end(id: str) -> str:
        is_own = id in found.aliases or id in found.retired
        return meant.get(id) or known.by_id(id) or (not is_own and known.by_name(id)) or id

    found.edges = [(end(a), relation, end(b), place) for a, relation, b, place in found.edges]
    found.edges += [(a, "is_a", b, _STORED) for a, b in (*stored.is_a, *stored.outside_parents)]
    found.edges += [(*edge, _STORED) for edge in stored.relations]
    found.retired = {meant.get(id, id): new for id, new in found.retired.items()}
    found.aliases = {alias: meant.get(id, id) for alias, id in found.aliases.items()}
    for alias, target in stored.aliases.items():
        if target:
            found.aliases[alias] = target
        elif alias not in found.entries:
            found.retired.setdefault(alias, None)
    found.irregular += stored.irregular
    return {concept.id for concept in stored.concepts}


def _note_conflicts(id: str, new: Entry, found: Collector) -> None:
    """A file that numbers its rows from 1 may mean another concept by the same id."""
    old = found.entries[id]
    known = {identity(name.text) for name in old.names}
    labels = (n for n in new.names if n.kind == LABEL and n.language == old.names[0].language)
    if label := next((name.text for name in labels if identity(name.text) not in known), None):
        message = f"{id!r} is stored as {old.names[0].text!r}, so {label!r} becomes a synonym."
        found.note(None, message, "labels that become synonyms")
    if new.definitions and old.definitions and new.definitions[0][1] != old.definitions[0][1]:
        found.note(None, f"{id!r} keeps the definition that it has.", "definitions that are kept")


def _entry(concept: Concept, language: str) -> Entry:
    names = [
        GivenName(EXACT if place else LABEL, name.text, name.language or language, *name[2:])
        for place, name in enumerate(concept.names)
    ]
    definitions = ((language, concept.definition),) if concept.definition else ()
    return Entry(
        names, definitions, tuple(concept.examples), concept.part_of_speech, concept.category
    )


class _StoredConcepts:
    def __init__(self, stored: Draft) -> None:
        ids = {concept.id: concept.id for concept in stored.concepts}
        self.by_id = (ids | resolved(stored.aliases, ids)).get
        labels = grouped((identity(c.names[0].text), c.id) for c in stored.concepts)
        names = grouped((identity(n.text), c.id) for c in stored.concepts for n in c.names)
        self._named = names | labels

    def by_name(self, name: str) -> str | None:
        """The concept with this label or, if there is none, this synonym."""
        ids = sorted(set(self._named.get(identity(name), ())))
        if len(ids) > 1:
            raise InputError(
                f"{name!r} names {len(ids)} stored concepts, such as {ids[0]!r} and {ids[1]!r}. "
                "Write the id of the one that is meant."
            )
        return ids[0] if ids else None
