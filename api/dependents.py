"""What a change to an ontology does to the collections that stand on it."""

from contextlib import suppress

from semkin.api.session import Session, ontologies_under
from semkin.engine.data.collection import Collection
from semkin.engine.data.ontology import NO_CONCEPT, Ontology
from semkin.engine.data.store import DAMAGED, Dataset
from semkin.engine.errors import SemkinError
from semkin.engine.knowledge.catalogue import concepts_among
from semkin.engine.knowledge.ontologies import Knowledge
from semkin.engine.messages import some_of


def collections_under(session: Session, name: str) -> list[Dataset]:
    """Those that stand on the ontology of this name, if there is one."""
    datasets = session.store.datasets()
    if not any(d.name == name and d.kind in (Ontology.kind, DAMAGED) for d in datasets):
        return []
    collections = (dataset for dataset in datasets if dataset.kind == Collection.kind)
    return [dataset for dataset in collections if name in ontologies_under(dataset.summary)]


def breakages(session: Session, name: str, new: Ontology) -> list[str]:
    """A note for each collection that would lose something if `new` took this name."""
    notes = []
    knowledge = Knowledge(lambda: new)
    for dataset in collections_under(session, name):
        with suppress(SemkinError):  # What cannot be read was broken already.
            notes += _losses(session, dataset, name, knowledge)
    return notes


def _losses(session: Session, dataset: Dataset, name: str, new: Knowledge) -> list[str]:
    collection = session.open(dataset, Collection).whole
    old = session.knowledge(session.ontologies(name))
    sets = [given for _, given, _ in collection if isinstance(given, tuple)]
    lost = concepts_among(old, {member for members in sets for member in members})
    lost -= concepts_among(new, lost)
    for other in collection.ontologies:
        if lost and other != name:
            lost -= concepts_among(session.knowledge(session.ontologies(other)), lost)
    notes = []
    if lost:
        emptied = sum(map(lost.issuperset, sets))
        notes.append(
            f"Collection {dataset.name!r} has {len(lost):,} concepts that the new {name} lacks, so "
            f"searches pass over them: {some_of(sorted(lost))}."
            + (f" That leaves {emptied:,} of its items with none." if emptied else "")
        )
    if len(sets) < len(collection) and (gone := set(old.whole.ids) - _live_ids(new.whole)):
        notes.append(
            f"The texts of collection {dataset.name!r} no longer match by {len(gone):,} concepts "
            f"that the new {name} lacks: {some_of(sorted(gone))}."
        )
    return notes


def _live_ids(ontology: Ontology) -> set[str]:
    aliases = zip(ontology.aliases.ids, ontology.aliases.concepts.tolist(), strict=True)
    return {*ontology.ids, *(id for id, concept in aliases if concept != NO_CONCEPT)}
