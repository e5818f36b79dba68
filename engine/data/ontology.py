"""An ontology as it is stored. A concept's number is its place in the concept tree's pre-order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import ClassVar, NamedTuple, Self

import numpy as np

from semkin.engine.arrays.tables import Bytes, Ints, Longs, Ragged, Strings, owners_of
from semkin.engine.data.draft import Concept, Draft, Irregular, Name

NOUN, VERB, ADJECTIVE, ADVERB = 1, 2, 4, 8
PARTS_OF_SPEECH = {"": 0, "n": NOUN, "v": VERB, "a": ADJECTIVE, "r": ADVERB}
OUTSIDE_TREE = ADJECTIVE | ADVERB
NO_CONCEPT = -1
CYCLIC_IS_A = "cyclic_is_a"
"""The relation that keeps an is-a edge which was set aside to break a cycle."""


class Tree(NamedTuple):
    """The concept tree (HCT). Concept c's descendants are c + 1 to `last[c]`."""

    parent: Ints
    """`NO_CONCEPT` for a root."""
    last: Ints
    height: Ints
    """0 for a leaf."""


@dataclass(frozen=True, eq=False)
class Names:
    """`Name`'s fields. Concept c has rows `offsets[c]` to `offsets[c + 1]`, its label first."""

    offsets: Longs
    texts: Strings
    languages: Strings
    tagged: Ints
    ranks: Ints


@dataclass(frozen=True, eq=False)
class Relations:
    """Distinct edges other than is-a, sorted by source, kind and target."""

    names: list[str]
    """Sorted; `kinds` indexes them."""
    sources: Ints
    kinds: Ints
    targets: Ints


@dataclass(frozen=True, eq=False)
class Aliases:
    """Alternative and obsolete ids, sorted. One with no replacement has `NO_CONCEPT`."""

    ids: Strings
    concepts: Ints


@dataclass(frozen=True, eq=False)
class OutsideParents:
    """Concepts, sorted, each with the id of a parent that only another ontology can supply."""

    concepts: Ints
    ids: Strings

    @classmethod
    def of(cls, pairs: Sequence[tuple[int, str]] = ()) -> Self:
        concepts = np.array([concept for concept, _ in pairs], np.int32)
        return cls(concepts, Strings.of(id for _, id in pairs))

    def __iter__(self) -> Iterator[tuple[int, str]]:
        return zip(self.concepts.tolist(), self.ids, strict=True)


@dataclass(frozen=True, eq=False)
class Ontology:
    kind: ClassVar[str] = "ontology"

    ids: Strings
    names: Names
    definitions: Strings
    examples: Strings
    """A concept's examples, one a line."""
    parts_of_speech: Bytes
    categories: Strings
    parents: Ragged
    """Every is-a parent. These edges have no cycle."""
    depth: Ints
    """The concepts on the longest route from a root, so 1 for a root."""
    tree: Tree
    relations: Relations
    aliases: Aliases
    irregular: Strings
    """The fields of `Irregular`, joined by tabs."""
    language: str
    outside_parents: OutsideParents = field(default_factory=OutsideParents.of)
    """Format 1 has none."""

    def __len__(self) -> int:
        return len(self.ids)

    def label(self, concept: int) -> str:
        return self.names.texts[self.names.offsets[concept]]

    def summary(self) -> dict[str, int | str]:
        names, kinds = self.relations.names, self.relations.kinds
        cyclic = int((kinds == names.index(CYCLIC_IS_A)).sum()) if CYCLIC_IS_A in names else 0
        in_tree = self.parts_of_speech & OUTSIDE_TREE == 0
        return {
            "concepts": len(self),
            "is_a": len(self.parents.values) + cyclic,
            "relations": len(kinds) - cyclic,
            "names": len(self.names.texts),
            "roots": int((in_tree & (self.tree.parent == NO_CONCEPT)).sum()),
            "depth": int(np.max(self.depth)),
            "language": self.language,
        }

    def draft(self) -> Draft:
        """The same facts as plain objects, from which `build` makes an equal ontology."""
        ids = list(self.ids)
        children = owners_of(self.parents.offsets).tolist()
        is_a = [
            (ids[c], ids[p]) for c, p in zip(children, self.parents.values.tolist(), strict=True)
        ]
        edges = self.relations
        relations = []
        for source, kind, target in np.stack(
            [edges.sources, edges.kinds, edges.targets], 1
        ).tolist():
            if edges.names[kind] == CYCLIC_IS_A:
                is_a.append((ids[source], ids[target]))
            else:
                relations.append((ids[source], edges.names[kind], ids[target]))
        aliases = {
            alias: None if concept == NO_CONCEPT else ids[concept]
            for alias, concept in zip(self.aliases.ids, self.aliases.concepts.tolist(), strict=True)
        }
        irregular = [Irregular(*row.split("\t")) for row in self.irregular]
        draft = Draft(self._concepts(), is_a, relations, aliases, irregular, self.language)
        draft.outside_parents = [(ids[child], parent) for child, parent in self.outside_parents]
        return draft

    def _concepts(self) -> list[Concept]:
        rows = self.names
        names = list(
            map(Name, rows.texts, rows.languages, rows.tagged.tolist(), rows.ranks.tolist())
        )
        letters = {bit: letter for letter, bit in PARTS_OF_SPEECH.items()}
        return list(
            map(
                Concept,
                self.ids,
                (names[start:end] for start, end in pairwise(rows.offsets.tolist())),
                self.definitions,
                (lines.splitlines() for lines in self.examples),
                (letters[bit] for bit in self.parts_of_speech.tolist()),
                self.categories,
            )
        )
