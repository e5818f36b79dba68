"""Look a concept up, by its id or by part of a name."""

import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.tables import Bools, Ints, Longs, Ragged, offsets_of
from semkin.engine.data.inputs import ConceptRef
from semkin.engine.data.ontology import NO_CONCEPT, OUTSIDE_TREE
from semkin.engine.data.records import Record
from semkin.engine.errors import NotFoundError
from semkin.engine.knowledge.excerpt import Excerpt
from semkin.engine.knowledge.ontologies import Knowledge
from semkin.engine.text.terms import name_weights

_MOST_BRANCHES = 16
_MOST_OCCURRENCES = 50_000
_LONGEST_NAME = 1000
_SUGGESTED = 3


@dataclass(frozen=True)
class RelatedConcept:
    relation: str
    id: str
    label: str
    incoming: bool
    """Whether the relation runs from that concept to this one."""


@dataclass(frozen=True)
class ConceptDetails(Record):
    id: str
    label: str
    synonyms: list[str]
    definition: str
    examples: list[str]
    depth: int
    parents: list[ConceptRef]
    children: list[ConceptRef]
    child_count: int
    ancestors: list[ConceptRef]
    """Nearest first, as are the descendants."""
    ancestor_count: int
    descendants: list[ConceptRef]
    descendant_count: int
    relations: list[RelatedConcept]
    relation_count: int


@dataclass(frozen=True)
class FoundConcept(Record):
    id: str
    label: str
    name: str
    """The name that matched."""
    definition: str
    child_count: int


class _AllNames(NamedTuple):
    text: str
    """In lower case, each after a line break."""
    starts: Longs


def concept_named(knowledge: Knowledge, given: str) -> int:
    """`given` is an id, or else a name, which stands for its commonest sense."""
    named = named_by(knowledge, given)
    if not named:
        close = ", ".join(f"{id} ({label})" for id, label in _suggestions(knowledge, given))
        fix = f"Did you mean {close}?" if close else "Check the id, and which ontology is named."
        raise NotFoundError(f"There is no concept {given[:80]!r}. {fix}")
    return named[0]


def _suggestions(knowledge: Knowledge, given: str) -> list[tuple[str, str]]:
    if excerpt := knowledge.excerpt:
        found = excerpt.rows.holding(" ".join(given[:_LONGEST_NAME].lower().split()), _SUGGESTED)
        return [(row.id, row.names[0]) for row in excerpt.names(found)]
    return [(found.id, found.label) for found in find_concepts(knowledge, given, _SUGGESTED)]


def branches_of(knowledge: Knowledge, tops: tuple[str, ...]) -> Bools:
    """Which concepts are one of these, or under one by any route."""

    def mark(tops: tuple[str, ...]) -> Bools:
        found = np.zeros(len(knowledge.whole), np.bool_)
        for top in (concept_named(knowledge, given) for given in tops):
            if not found[top]:
                found[top] = found[_reached(_children(knowledge), top)] = True
        return found

    return knowledge.once("branches", lambda: lru_cache(_MOST_BRANCHES)(mark))(tops)


def branches_among(knowledge: Knowledge, tops: tuple[str, ...], concepts: Iterable[int]) -> Bools:
    """The same, where only some concepts will be asked about."""
    if not (excerpt := knowledge.excerpt):
        return branches_of(knowledge, tops)
    found = np.zeros(int(excerpt.summary["concepts"]), np.bool_)
    found[[concept_named(knowledge, given) for given in tops]] = True
    for row in sorted(excerpt.lineages(list(set(concepts))), key=lambda row: row.depth):
        found[row.number] |= found[row.parents].any()
    return found


def details_of(knowledge: Knowledge, given: str, most: int) -> ConceptDetails:
    concept = concept_named(knowledge, given)
    if excerpt := knowledge.excerpt:
        return _fetched_details(excerpt, concept, most)
    ontology, children = knowledge.whole, _children(knowledge)

    def refs(concepts: Ints) -> list[ConceptRef]:
        return list(map(knowledge.ref, concepts[:most].tolist()))

    edges = ontology.relations
    outgoing, incoming = (
        np.flatnonzero(ends == concept) for ends in (edges.sources, edges.targets)
    )
    links = [
        RelatedConcept(
            edges.names[edges.kinds[edge]], ontology.ids[other], ontology.label(other), is_in
        )
        for is_in, found, others in (
            (False, outgoing, edges.targets),
            (True, incoming, edges.sources),
        )
        for edge, other in zip(found[:most], others[found[:most]].tolist(), strict=True)
    ]
    names = range(*ontology.names.offsets[concept : concept + 2])
    label, *synonyms = dict.fromkeys(ontology.names.texts[name] for name in names)
    above, below = _reached(ontology.parents, concept), _reached(children, concept)
    return ConceptDetails(
        id=ontology.ids[concept],
        label=label,
        synonyms=synonyms,
        definition=ontology.definitions[concept],
        examples=ontology.examples[concept].splitlines(),
        depth=int(ontology.depth[concept]),
        parents=list(map(knowledge.ref, ontology.parents.row(concept).tolist())),
        children=refs(children.row(concept)),
        child_count=len(children.row(concept)),
        ancestors=refs(above),
        ancestor_count=len(above),
        descendants=refs(below),
        descendant_count=len(below),
        relations=links[:most],
        relation_count=len(outgoing) + len(incoming),
    )


def _fetched_details(excerpt: Excerpt, concept: int, most: int) -> ConceptDetails:
    details = excerpt.rows.details(concept, most)
    lineage = {row.number: row for row in excerpt.lineages([concept])}
    own = lineage[concept]
    above = _breadth_first(concept, lambda level: (sorted(lineage[c].parents) for c in level))

    def children_of(level: list[int]) -> Iterable[list[int]]:
        return map(excerpt.rows.children(level, most).__getitem__, level)

    below = _breadth_first(concept, children_of, min(most, own.descendants))
    related = [other for _, other, _ in details.relations]
    names = excerpt.names([concept, *below, *related])[0].names
    label, *synonyms = dict.fromkeys(names)
    return ConceptDetails(
        id=own.id,
        label=label,
        synonyms=synonyms,
        definition=details.definition,
        examples="\n".join(details.examples).splitlines(),
        depth=own.depth,
        parents=list(map(excerpt.ref, sorted(own.parents))),
        children=list(map(excerpt.ref, below[: details.child_count])),
        child_count=details.child_count,
        ancestors=list(map(excerpt.ref, above[:most])),
        ancestor_count=len(above),
        descendants=list(map(excerpt.ref, below)),
        descendant_count=own.descendants,
        relations=[
            RelatedConcept(name, excerpt.ref(other).id, excerpt.ref(other).label, is_incoming)
            for name, other, is_incoming in details.relations
        ],
        relation_count=details.relation_count,
    )


def find_concepts(knowledge: Knowledge, text: str, k: int) -> list[FoundConcept]:
    """Those that the text names, then those with a name that starts with it or holds it.

    With no text, the roots, the largest first.
    """
    ontology = knowledge.whole
    if text.strip():
        names = dict.fromkeys(named_by(knowledge, text), "")
        for name in _names_holding(knowledge, text).tolist():
            concept = int(ontology.names.offsets.searchsorted(name, "right")) - 1
            if len(names) < k or concept in names:
                names[concept] = names.get(concept) or ontology.names.texts[name]
            else:
                break
    else:
        in_tree = ontology.parts_of_speech & OUTSIDE_TREE == 0
        roots = np.flatnonzero(in_tree & (ontology.tree.parent == NO_CONCEPT))
        by_size = np.argsort(roots - ontology.tree.last[roots], kind="stable")
        names = dict.fromkeys(roots[by_size].tolist(), "")
    children = _children(knowledge)
    return [
        FoundConcept(
            ontology.ids[concept],
            ontology.label(concept),
            name or ontology.label(concept),
            ontology.definitions[concept],
            len(children.row(concept)),
        )
        for concept, name in islice(names.items(), k)
    ]


def named_by(knowledge: Knowledge, text: str) -> list[int]:
    """The senses of a text that is all one id or name."""
    reading = (knowledge.excerpt or knowledge).matcher.read([text[:_LONGEST_NAME]])
    return reading.senses(0).tolist() if reading.offsets[1] == 1 else []


def _names_holding(knowledge: Knowledge, text: str) -> Longs:
    """Best first: at the name's start, at a word's start, in a short name, in a common sense."""
    ontology = knowledge.whole

    def join() -> _AllNames:
        names = [f"\n{name.casefold()}" for name in ontology.names.texts]
        return _AllNames("".join(names), offsets_of(map(len, names)))

    everything, starts = knowledge.once("all names", join)
    part = re.escape(" ".join(text[:_LONGEST_NAME].casefold().split()))
    # Starts are sought apart, so that a short text's many other places cannot crowd them out.
    places = [
        found.start() + len(before)
        for before in ("\n", "")
        for found in islice(re.finditer(before + part, everything), _MOST_OCCURRENCES)
    ]
    names = starts.searchsorted(places, "right") - 1
    previous = [everything[place - 1] for place in places]
    depths = np.array([(before != "\n") + before.isalnum() for before in previous], np.int64)
    weights = knowledge.once("name weights", lambda: name_weights(ontology))[names]
    return names[np.lexsort((-weights, starts[names + 1] - starts[names], depths))]


def lineage_of(knowledge: Knowledge, concept: int) -> Ints:
    """A concept and its ancestors, nearest first."""
    return np.insert(_reached(knowledge.whole.parents, concept), 0, concept)


def branch_of(knowledge: Knowledge, concept: int) -> Ints:
    """A concept and its descendants, nearest first."""
    return np.insert(_reached(_children(knowledge), concept), 0, concept)


def _children(knowledge: Knowledge) -> Ragged:
    ontology = knowledge.whole
    return knowledge.once("children", lambda: ontology.parents.transposed(len(ontology)))


def _reached(edges: Ragged, concept: int) -> Ints:
    """Every concept that the edges lead to, nearest first."""
    found = _breadth_first(concept, lambda level: (edges.row(c).tolist() for c in level))
    return np.array(found, np.int32)


def _breadth_first(
    concept: int, step: Callable[[list[int]], Iterable[list[int]]], most: int = sys.maxsize
) -> list[int]:
    """`step` gives the next concepts from each of a level's."""
    found, level = {concept: None}, [concept]
    while level and len(found) <= most:
        level = list({c: None for row in step(level) for c in row if c not in found})
        found.update(dict.fromkeys(level))
    return list(found)[1:][:most]
