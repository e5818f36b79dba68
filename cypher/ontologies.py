"""An ontology as concepts, the terms that name them and the edges between them."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import Any, TypeVar

import numpy as np

from semkin.cypher.derived import write_table
from semkin.cypher.ontology_rows import FORMS, StoredOntology
from semkin.cypher.versions import Facts, Nodes, PropertyValues, VersionReader, VersionWriter
from semkin.engine.arrays.tables import Ints, Longs, Ragged, Strings, offsets_of, owners_of
from semkin.engine.data.ontology import (
    NO_CONCEPT,
    PARTS_OF_SPEECH,
    Aliases,
    Names,
    Ontology,
    OutsideParents,
    Relations,
    Tree,
)
from semkin.engine.data.terms import Terms
from semkin.engine.knowledge.hierarchy import descendant_counts, hierarchy_of
from semkin.engine.knowledge.ontologies import Knowledge
from semkin.engine.text.loose.names import loose_names_of
from semkin.engine.text.terms import ID, header_of, terms_of

Element = TypeVar("Element")

IS_A_TYPE = "IS_A"
_PROPERTIES = (
    "id", "definition", "examples", "part_of_speech", "category", "depth", "last", "height",
    "outside_parents",
)  # fmt: skip
_NAME_PROPERTIES = ("label", "synonyms", "languages", "tagged", "ranks")
_INFLECTION_PROPERTIES = ("form", "base", "part_of_speech")


def write(ontology: Ontology, writer: VersionWriter) -> Facts:
    terms = terms_of(ontology)
    # Concepts and aliases carry their own ids' heads, so ids need no Term nodes.
    id_heads = terms.heads[terms.forms == ID]
    hierarchy = hierarchy_of(Knowledge(lambda: ontology))
    inside = ~hierarchy.outside[:-1]
    concepts = writer.nodes(
        "Concept",
        len(ontology),
        key=id_heads[: len(ontology)],
        descendants=descendant_counts(hierarchy),
        **_concept_columns(ontology),
    )
    children, parents = owners_of(ontology.parents.offsets), ontology.parents.values
    in_tree = ontology.tree.parent[children] == parents
    writer.edges(IS_A_TYPE, concepts[children], concepts[parents], tree=in_tree)

    relations = ontology.relations
    types = _edge_types(relations.names)
    for kind, edge_type in enumerate(types):
        chosen = relations.kinds == kind
        sources, targets = relations.sources[chosen], relations.targets[chosen]
        writer.edges(edge_type, concepts[sources], concepts[targets])

    meant = ontology.aliases.concepts
    aliases = writer.nodes(
        "Alias", len(meant), id=ontology.aliases.ids, key=id_heads[len(ontology) :]
    )
    writer.edges("MEANS", aliases[meant != NO_CONCEPT], concepts[meant[meant != NO_CONCEPT]])

    _write_terms(terms, concepts, writer)
    inflections = [row.split("\t") for row in ontology.irregular]
    columns = {
        name: [row[at] for row in inflections] for at, name in enumerate(_INFLECTION_PROPERTIES)
    }
    writer.nodes("Inflection", len(inflections), **columns)
    header = header_of(ontology, terms)._asdict()
    del header["irregular"]
    return {
        "concepts": len(ontology),
        "edges": len(parents) + len(relations.kinds),
        "relations": dict(zip(types, relations.names, strict=True)),
        "profile": header,
        "loose_names": write_table(loose_names_of(ontology), writer),
        "hierarchy": [int(inside.sum()), int((ontology.depth[inside] == 1).sum())],
    }


def _concept_columns(ontology: Ontology) -> dict[str, PropertyValues]:
    """Empty values are left out, and so are lists of nothing but empty values."""
    names, letters = ontology.names, {bit: letter for letter, bit in PARTS_OF_SPEECH.items()}
    texts = list(_split(list(names.texts), names.offsets))
    by_name: dict[str, list[Any]] = {
        "languages": list(names.languages),
        "tagged": names.tagged.tolist(),
        "ranks": names.ranks.tolist(),
    }
    outside: dict[int, list[str]] = {}
    for concept, parent in ontology.outside_parents:
        outside.setdefault(concept, []).append(parent)
    return {
        "id": ontology.ids,
        "label": (row[0] for row in texts),
        "synonyms": (row[1:] or None for row in texts),
        "definition": (text or None for text in ontology.definitions),
        "examples": (lines.split("\n") if lines else None for lines in ontology.examples),
        "part_of_speech": (letters[bit] or None for bit in ontology.parts_of_speech.tolist()),
        "category": (text or None for text in ontology.categories),
        "depth": ontology.depth,
        "height": ontology.tree.height,
        "first": range(len(ontology)),
        "last": ontology.tree.last,
        "outside_parents": map(outside.get, range(len(ontology))),
        **{
            name: (row if any(row) else None for row in _split(values, names.offsets))
            for name, values in by_name.items()
        },
    }


def _split(values: list[Element], offsets: Longs) -> Iterator[list[Element]]:
    return (values[start:end] for start, end in pairwise(offsets.tolist()))


def _edge_types(relations: list[str]) -> list[str]:
    """Each relation in capitals, with underscores added until it is unlike the others."""
    types = [IS_A_TYPE]
    for relation in relations:
        edge_type = "".join(c if c.isalnum() else "_" for c in relation[:200].upper())
        while not edge_type or edge_type in types:
            edge_type += "_"
        types.append(edge_type)
    return types[1:]


def _write_terms(terms: Terms, concepts: Nodes, writer: VersionWriter) -> None:
    rows = np.flatnonzero(terms.forms != ID)
    keys = zip(
        (terms.texts[row] for row in rows.tolist()),
        terms.forms[rows].tolist(),
        terms.heads[rows].tolist(),
        strict=True,
    )
    distinct: dict[tuple[str, int, int], int] = {}
    numbers = np.fromiter((distinct.setdefault(key, len(distinct)) for key in keys), np.int64)
    nodes = writer.nodes(
        "Term",
        len(distinct),
        text=(text for text, _, _ in distinct),
        form=(FORMS[form] for _, form, _ in distinct),
        key=(head for _, _, head in distinct),
    )
    named = concepts[terms.concepts[rows]]
    writer.edges(
        "NAMES", nodes[numbers], named, weight=terms.weights[rows], traits=terms.traits[rows]
    )


def read(reader: VersionReader) -> Ontology:
    facts = reader.facts()
    size, types = facts["concepts"], facts["relations"]
    columns = reader.nodes("Concept", size, _PROPERTIES + _NAME_PROPERTIES)
    ids, definitions, examples, letters, categories, depth, last, height, outside, *names = columns
    kinds_by_type = {edge_type: kind for kind, edge_type in enumerate(types)} | {IS_A_TYPE: -1}
    pages = reader.pages("ontology/edges", size, kinds=kinds_by_type)
    edges = np.concatenate([np.array(page, np.int32).reshape(-1, 4) for page in pages])
    reader.check_count("edges between concepts", len(edges), facts["edges"])
    edges = edges[np.lexsort(edges.T[::-1])]
    is_a, others = edges[edges[:, 1] < 0], edges[edges[:, 1] >= 0]
    children, _, parents, in_tree = is_a.T
    parent = np.full(size, NO_CONCEPT, np.int32)
    parent[children[in_tree > 0]] = parents[in_tree > 0]
    aliases = reader.fetch("ontology/aliases")
    return Ontology(
        ids=Strings.of(ids),
        names=_names(*names),
        definitions=Strings.of(text or "" for text in definitions),
        examples=Strings.of("\n".join(lines or ()) for lines in examples),
        parts_of_speech=np.array([PARTS_OF_SPEECH[letter or ""] for letter in letters], np.uint8),
        categories=Strings.of(text or "" for text in categories),
        parents=Ragged.from_pairs(children, parents, size),
        depth=_ints(depth),
        tree=Tree(parent, _ints(last), _ints(height)),
        relations=Relations(list(types.values()), *others[:, :3].T.copy()),
        aliases=Aliases(
            Strings.of(alias for alias, _ in aliases), _ints([concept for _, concept in aliases])
        ),
        irregular=Strings.of(StoredOntology(reader).header().irregular),
        language=facts["profile"]["language"],
        outside_parents=OutsideParents.of(
            [(concept, id) for concept, row in enumerate(outside) for id in row or ()]
        ),
    )


def _ints(values: Sequence[int]) -> Ints:
    return np.array(values, np.int32)


def _names(labels: list[str], synonyms: list[Any], *by_name: list[Any]) -> Names:
    texts = [[label, *(rest or ())] for label, rest in zip(labels, synonyms, strict=True)]

    def filled(column: list[Any], empty: Element) -> list[Element]:
        rows = (row or [empty] * len(names) for row, names in zip(column, texts, strict=True))
        return list(chain.from_iterable(rows))

    languages, tagged, ranks = by_name
    return Names(
        offsets_of(map(len, texts)),
        Strings.of(chain.from_iterable(texts)),
        Strings.of(filled(languages, "")),
        _ints(filled(tagged, 0)),
        _ints(filled(ranks, 0)),
    )
