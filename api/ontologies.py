"""Load an ontology from files, a graph or Neo4j."""

from dataclasses import fields
from typing import Any

from semkin.api.arguments import nameless
from semkin.api.session import Info, Session, info_of
from semkin.engine.data.draft import Draft
from semkin.engine.data.ontology import Ontology
from semkin.engine.data.store import Dataset, dataset_name
from semkin.engine.errors import InputError, offer
from semkin.loaders.ontologies.common.options import OntologyOptions


def load_ontology(
    session: Session,
    *sources: Any,
    name: str | None = None,
    replace: bool = False,
    force: bool = False,
    append: bool = False,
    dry_run: bool = False,
    **options: Any,
) -> Info:
    from semkin.api.dependents import breakages
    from semkin.engine.data.build import build

    if name is None and (append or not dry_run):
        raise nameless("ontology")
    given = [s for item in sources for s in (item if isinstance(item, list | tuple) else [item])]
    chosen = _options(options)
    base = session.dataset(name, Ontology) if name and append else None
    report: Info = {}

    def make(current: Dataset | None) -> Ontology:
        stored = session.open(current, Ontology).whole if append and current else None
        draft = _read(given, chosen, None if stored is None else stored.draft())
        ontology = build(draft)
        if stored is not None:
            report["added"] = len(set(ontology.ids).difference(stored.ids))
        if name is not None and (replace or append):
            draft.notes.extend(breakages(session, dataset_name(name), ontology))
        report.update(used=draft.used, notes=draft.notes)
        return ontology

    if name is not None and not dry_run:
        dataset = session.publish(name, Ontology, make, overwrite=append or replace, force=force)
        return info_of(dataset) | report
    named: Info = {"name": name and dataset_name(name), "kind": Ontology.kind}
    return named | make(base).summary() | report


def _options(given: dict[str, Any]) -> OntologyOptions:
    known = [field.name for field in fields(OntologyOptions)]
    options = {"relations" if key == "relation" else key: value for key, value in given.items()}
    for key, value in options.items():
        if key not in known:
            raise InputError(f"{key!r} is not an option of load_ontology. {offer(key, known)}")
        if key in ("relations", "levels"):
            values = value.split(",") if isinstance(value, str) else value or ()
            options[key] = [str(item).strip() for item in values]
        elif isinstance(value, int) and not isinstance(value, bool):
            options[key] = str(value)
    return OntologyOptions(**options)


def _read(sources: list[Any], options: OntologyOptions, stored: Draft | None) -> Draft:
    from semkin.loaders.ontologies.reader import read_ontology

    urls = [source for source in sources if isinstance(source, str) and "://" in source]
    if not urls:
        return read_ontology(sources, options, stored)
    if not urls[0].lower().startswith(("neo4j", "bolt")):
        raise InputError("Nothing is fetched from the web. Download the file, and give its path.")
    if len(sources) > 1:
        raise InputError("To read a hierarchy from Neo4j, give its URL alone.")
    from semkin.cypher.hierarchy import read_hierarchy

    return read_hierarchy(urls[0], options, stored)
