"""Several ontologies as one. Numbering one after another keeps the tree in pre-order.

Where one hangs its concepts under another's, they are all numbered again.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from semkin.engine.arrays.tables import (
    Ints,
    Ragged,
    Strings,
    offsets_of,
    owners_of,
    stacked_offsets,
)
from semkin.engine.data.build import build, renumbered
from semkin.engine.data.draft import is_portable
from semkin.engine.data.ontology import NO_CONCEPT, Aliases, Names, Ontology, Relations, Tree
from semkin.engine.data.terms import LexiconHeader, Terms
from semkin.engine.text.terms import LAYER


@dataclass(frozen=True)
class Joined:
    ontology: Ontology
    numbers: Ints
    """For the parts' concepts, one part after another, their numbers in the union."""
    layers: Ints
    """For each concept of the union, the part that it came from."""


def joined(parts: Sequence[Ontology]) -> Joined:
    whole = _side_by_side(parts)
    layers = np.repeat(np.arange(len(parts), dtype=np.int32), [len(part) for part in parts])
    edges, stand_ins = _bridges(parts, whole, layers)
    if not edges and not stand_ins:
        return Joined(whole, np.arange(len(whole), dtype=np.int32), layers)
    # Two parts may share an id, so for a while each ends in its concept's number.
    keys = [f"{id}\0{concept}" for concept, id in enumerate(whole.ids)]
    draft = replace(whole, ids=Strings.of(keys)).draft()
    draft.concepts = [c for concept, c in enumerate(draft.concepts) if concept not in stand_ins]
    draft.aliases = {keys[stand_in]: keys[meant] for stand_in, meant in stand_ins.items()}
    draft.is_a += [(keys[child], keys[parent]) for child, parent in edges]
    built = build(draft)
    sources = np.array([key.rpartition("\0")[2] for key in built.ids], np.int32)
    numbers = np.empty(len(whole), np.int32)
    numbers[sources] = np.arange(len(built))
    numbers[list(stand_ins)] = numbers[list(stand_ins.values())]
    ids = Strings.of(key.rpartition("\0")[0] for key in built.ids)
    aliases = Aliases(whole.aliases.ids, renumbered(whole.aliases.concepts, numbers))
    return Joined(replace(built, ids=ids, aliases=aliases), numbers, layers[sources])


def _bridges(
    parts: Sequence[Ontology], whole: Ontology, layers: Ints
) -> tuple[list[tuple[int, int]], dict[int, int]]:
    """The edges from children to parents in other parts, and the concept behind each stand-in.

    A stand-in is a root of which nothing is known but its id: a parent that a file only names.
    """
    starts = offsets_of(map(len, parts)).tolist()
    wanted = [
        (start + child, id)
        for part, start in zip(parts, starts, strict=False)
        for child, id in part.outside_parents
    ]
    bare = {
        root: whole.ids[root]
        for root in np.flatnonzero(whole.tree.parent == NO_CONCEPT).tolist()
        if _is_bare(whole, root) and is_portable(whole.ids[root])
    }
    sought = {*bare.values(), *(id for _, id in wanted)}
    if not sought:
        return [], {}
    known = zip(whole.aliases.ids, whole.aliases.concepts.tolist(), strict=True)
    found: dict[str, int] = {}
    for id, concept in chain(zip(whole.ids, range(len(whole)), strict=True), known):
        if id in sought and concept != NO_CONCEPT and concept not in bare:
            found.setdefault(id, concept)
    # Where ids are only names, two ontologies that share one need not mean the same by it.
    stand_ins = {
        root: found[id]
        for root, id in bare.items()
        if id in found and whole.label(found[id]) != id and layers[found[id]] != layers[root]
    }
    found = {id: root for root, id in bare.items()} | found
    return [(child, found[id]) for child, id in wanted if id in found], stand_ins


def _is_bare(ontology: Ontology, concept: int) -> bool:
    first, end = ontology.names.offsets[concept : concept + 2]
    is_nameless = end - first == 1 and ontology.label(concept) == ontology.ids[concept]
    return is_nameless and not ontology.definitions[concept]


def _strings(parts: Sequence[Strings]) -> Strings:
    data = np.concatenate([part.data for part in parts])
    return Strings(stacked_offsets(part.offsets for part in parts), data)


def _shifted(parts: Iterable[Ints], sizes: Iterable[int]) -> Ints:
    """Concept numbers of each part, as numbers of the union."""
    starts = offsets_of(sizes).tolist()
    moved = [
        np.where(p == NO_CONCEPT, p, p + start) for p, start in zip(parts, starts, strict=False)
    ]
    return np.concatenate(moved)


def _side_by_side(parts: Sequence[Ontology]) -> Ontology:
    sizes = [len(part) for part in parts]
    names = [part.names for part in parts]
    edges = [part.relations for part in parts]
    kinds = sorted({name for part in edges for name in part.names})
    return Ontology(
        ids=_strings([part.ids for part in parts]),
        names=Names(
            stacked_offsets(part.offsets for part in names),
            _strings([part.texts for part in names]),
            _strings([part.languages for part in names]),
            np.concatenate([part.tagged for part in names]),
            np.concatenate([part.ranks for part in names]),
        ),
        definitions=_strings([part.definitions for part in parts]),
        examples=_strings([part.examples for part in parts]),
        parts_of_speech=np.concatenate([part.parts_of_speech for part in parts]),
        categories=_strings([part.categories for part in parts]),
        parents=Ragged(
            stacked_offsets(part.parents.offsets for part in parts),
            _shifted((part.parents.values for part in parts), sizes),
        ),
        depth=np.concatenate([part.depth for part in parts]),
        tree=Tree(
            _shifted((part.tree.parent for part in parts), sizes),
            _shifted((part.tree.last for part in parts), sizes),
            np.concatenate([part.tree.height for part in parts]),
        ),
        relations=Relations(
            kinds,
            _shifted((part.sources for part in edges), sizes),
            np.concatenate(
                [np.array([*map(kinds.index, part.names)], np.int32)[part.kinds] for part in edges]
            ),
            _shifted((part.targets for part in edges), sizes),
        ),
        aliases=Aliases(
            _strings([part.aliases.ids for part in parts]),
            _shifted((part.aliases.concepts for part in parts), sizes),
        ),
        irregular=Strings.of(sorted({row for part in parts for row in part.irregular})),
        language=parts[0].language,
    )


def joined_terms(
    parts: Sequence[tuple[int, Terms, LexiconHeader]], numbers: Ints
) -> tuple[Terms, LexiconHeader]:
    """Join each ontology's terms, given with its size, so that earlier ones outrank later ones."""
    sizes, terms, headers = zip(*parts, strict=True)
    all_terms = Terms(
        list(chain.from_iterable(part.texts for part in terms)),
        np.concatenate([part.forms for part in terms]),
        np.concatenate([part.heads for part in terms]),
        renumbered(_shifted((part.concepts for part in terms), sizes), numbers),
        np.concatenate([part.weights for part in terms]),
        np.concatenate([part.traits + layer * LAYER for layer, part in enumerate(terms)]),
    )
    # A text is stemmed once, so in the language of the first ontology that has stems.
    leading = next((header for header in headers if header.stemmed), headers[0])
    return all_terms, leading._replace(
        irregular=sorted({row for header in headers for row in header.irregular}),
        rows=len(all_terms.texts),
        words=sum(header.words for header in headers),
    )


def heirs_of(ontology: Ontology) -> Ints:
    """By concept: itself; or for a wordnet's, a term that has a name which meant nothing else.

    The term hides that name, so it takes the place of the concept. A last row is for `NO_CONCEPT`.
    """
    owners = owners_of(ontology.names.offsets).tolist()
    is_term = (ontology.parts_of_speech == 0).tolist()
    terms: dict[str, int] = {}
    senses: dict[str, int] = {}
    for name, concept in zip(map(str.lower, ontology.names.texts), owners, strict=True):
        if is_term[concept]:
            terms.setdefault(name, concept)
        else:
            senses[name] = concept if senses.get(name, concept) == concept else NO_CONCEPT
    heirs = np.append(np.arange(len(ontology), dtype=np.int32), np.int32(NO_CONCEPT))
    for name, term in terms.items():
        if senses.get(name, NO_CONCEPT) > term:
            heirs[senses[name]] = term
    return heirs
