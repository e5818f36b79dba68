"""Fetching only the parts of an ontology that a batch needs."""

import json
from collections.abc import Container, Sequence
from functools import cached_property

import numpy as np

from semkin.cypher.derived import read_table
from semkin.cypher.versions import Facts, VersionReader
from semkin.engine.data.rows import DetailsRow, HierarchySize, LineageRow, NamesRow, TreeRow
from semkin.engine.data.terms import LexiconHeader, Terms
from semkin.engine.knowledge.opened import Derived
from semkin.engine.text.terms import ID, STEMS, WORDS

FORMS = {WORDS: "words", STEMS: "stems", ID: "id"}


class StoredOntology:
    """Implements `OntologyRows`."""

    def __init__(self, reader: VersionReader) -> None:
        self._reader = reader

    @cached_property
    def _header(self) -> tuple[Facts, list[str]]:
        [(facts, inflections)] = self._reader.fetch("ontology/header")
        return json.loads(facts), inflections

    def header(self) -> LexiconHeader:
        facts, inflections = self._header
        return LexiconHeader(irregular=inflections, **facts["profile"])

    def hierarchy_size(self) -> HierarchySize:
        return HierarchySize(*self._header[0]["hierarchy"])

    def terms(self, heads: Sequence[int]) -> Terms:
        rows = self._reader.fetch("ontology/terms", heads=_distinct(heads))
        texts, forms, found, concepts, weights, traits = ([r[at] for r in rows] for at in range(6))
        numbers = {name: form for form, name in FORMS.items()}
        return Terms(
            texts,
            np.array([numbers[form] for form in forms], np.int32),
            np.array(found, np.int64),
            np.array(concepts, np.int32),
            np.array(weights, np.float32),
            np.array(traits, np.int32),
        )

    def relevancy(self, concepts: Sequence[int]) -> list[TreeRow]:
        rows = self._reader.fetch("ontology/relevancy", concepts=_distinct(concepts))
        return list(map(TreeRow._make, rows))

    def lineages(self, concepts: Sequence[int]) -> list[LineageRow]:
        rows = self._reader.fetch("ontology/lineages", concepts=_distinct(concepts))
        found = {row[0]: LineageRow._make(row) for row in rows}
        self._check_found(concepts, found)
        # Other people's IS_A edges may lead out of the ontology, and back into it.
        reached = list(set(concepts))
        lineages = {concept: found.pop(concept) for concept in reached}
        for concept in reached:
            for parent in lineages[concept].parents:
                if parent in found:
                    lineages[parent] = found.pop(parent)
                    reached.append(parent)
        return list(lineages.values())

    def children(self, concepts: Sequence[int], most: int) -> dict[int, list[int]]:
        rows = self._reader.fetch("ontology/children", concepts=_distinct(concepts), most=most)
        self._check_found(concepts, {row[0] for row in rows})
        return {row[0]: row[1] for row in rows}

    def names(self, concepts: Sequence[int]) -> list[NamesRow]:
        rows = self._reader.fetch("ontology/names", concepts=_distinct(concepts))
        self._check_found(concepts, {row[0] for row in rows})
        return list(map(NamesRow._make, rows))

    def details(self, concept: int, most: int) -> DetailsRow:
        types = self._header[0]["relations"]
        kinds, names = {name: kind for kind, name in enumerate(types)}, list(types.values())
        rows = self._reader.fetch("ontology/concept", concept=concept, kinds=kinds, most=most)
        self._reader.check_count("of the concepts asked for", len(rows), 1)
        [(definition, examples, children, edges, count)] = rows
        relations = [(names[kind], other, is_incoming) for kind, other, is_incoming in edges]
        return DetailsRow(definition, examples, children, relations, count)

    def holding(self, part: str, most: int) -> list[int]:
        text = part.encode(errors="replace").decode()
        return [number for [number] in self._reader.fetch("ontology/holding", part=text, most=most)]

    def loose_names(self, kind: type[Derived]) -> Derived | None:
        return read_table(kind, self._header[0]["loose_names"], self._reader)

    def _check_found(self, concepts: Sequence[int], found: Container[int]) -> None:
        count = sum(concept in found for concept in concepts)
        self._reader.check_count("of the concepts asked for", count, len(concepts))


def _distinct(numbers: Sequence[int]) -> list[int]:
    return list(map(int, set(numbers)))
