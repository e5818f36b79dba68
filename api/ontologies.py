"""The facade's ways to load an ontology, and to get one out again."""

from dataclasses import fields
from typing import Any

from semkin.api.comparing import Comparing
from semkin.api.datasets import info_of
from semkin.api.session import restarting
from semkin.engine.data.draft import Draft
from semkin.engine.data.ontology import Ontology
from semkin.engine.data.store import dataset_name
from semkin.engine.errors import InputError, offer
from semkin.loaders.files import Source
from semkin.loaders.ontologies.common.options import OntologyOptions

Report = dict[str, Any]
"""A dataset's `info`, and under "notes" what was skipped or looks wrong."""


class Ontologies(Comparing):
    def load_ontology(
        self,
        *sources: Any,
        name: str | None = None,
        replace: bool = False,
        dry_run: bool = False,
        **options: Any,
    ) -> Report:
        """Load files, a WordNet folder, a networkx graph or a Neo4j URL as one ontology.

        `options` are the fields of `OntologyOptions`, such as `language="de"`.
        A dry run makes the same report and stores nothing.
        """
        from semkin.engine.data.build import build

        if name is None and not dry_run:
            raise InputError("The ontology needs a name to be stored under. Give one with --name.")
        given = [
            s for item in sources for s in (item if isinstance(item, list | tuple) else [item])
        ]
        chosen = _options(options)
        notes: list[str] = []

        def make(_: object) -> Ontology:
            draft = _read(given, chosen)
            ontology = build(draft)
            notes.extend(draft.notes)
            return ontology

        if name is not None and not dry_run:
            return {**info_of(self._load(name, Ontology, make, overwrite=replace)), "notes": notes}
        named = {"name": name and dataset_name(name), "kind": Ontology.kind}
        return {**named, **make(None).summary(), "notes": notes}

    @restarting
    def export(self, /, name: str, path: Source, *, replace: bool = False) -> None:
        """Write an ontology as CSV, TSV or SKOS Turtle, as the file's name says."""
        from semkin.loaders.ontologies.export import export

        export(self._open(self._dataset(name, Ontology), Ontology).whole, path, replace)

    @restarting
    def to_networkx(self, /, name: str) -> Any:
        """A MultiDiGraph of ids, with edges from child to parent under the key "is_a"."""
        from semkin.loaders.ontologies.export import to_networkx

        return to_networkx(self._open(self._dataset(name, Ontology), Ontology).whole)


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


def _read(sources: list[Any], options: OntologyOptions) -> Draft:
    from semkin.loaders.ontologies.reader import read_ontology

    urls = [source for source in sources if isinstance(source, str) and "://" in source]
    if not urls:
        return read_ontology(sources, options)
    if not urls[0].lower().startswith(("neo4j", "bolt")):
        raise InputError("Nothing is fetched from the web. Download the file, and give its path.")
    if len(sources) > 1:
        raise InputError("To read a hierarchy from Neo4j, give its URL alone.")
    from semkin.cypher.hierarchy import read_hierarchy

    return read_hierarchy(urls[0], options)
