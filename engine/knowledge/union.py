"""The disjoint union of ontologies. Numbering one after another keeps the tree in pre-order."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from semkin.engine.arrays.tables import Ints, Ragged, Strings, offsets_of, stacked_offsets
from semkin.engine.data.ontology import NO_CONCEPT, Aliases, Names, Ontology, Relations, Tree
from semkin.engine.data.terms import LexiconHeader, Terms
from semkin.engine.text.terms import LAYER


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


def joined_ontologies(parts: Sequence[Ontology]) -> Ontology:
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


def joined_terms(parts: Sequence[tuple[int, Terms, LexiconHeader]]) -> tuple[Terms, LexiconHeader]:
    """Join each ontology's terms, given with its size, so that earlier ones outrank later ones."""
    sizes, terms, headers = zip(*parts, strict=True)
    joined = Terms(
        list(chain.from_iterable(part.texts for part in terms)),
        np.concatenate([part.forms for part in terms]),
        np.concatenate([part.heads for part in terms]),
        _shifted((part.concepts for part in terms), sizes),
        np.concatenate([part.weights for part in terms]),
        np.concatenate([part.traits + layer * LAYER for layer, part in enumerate(terms)]),
    )
    # A text is stemmed once, so in the language of the first ontology that has stems.
    leading = next((header for header in headers if header.stemmed), headers[0])
    return joined, leading._replace(
        irregular=sorted({row for header in headers for row in header.irregular}),
        rows=len(joined.texts),
        words=sum(header.words for header in headers),
    )
