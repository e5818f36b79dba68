"""An ontology in use: all of it, or several as one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from semkin.engine.arrays.tables import Ints, Longs
from semkin.engine.data.inputs import ConceptRef
from semkin.engine.data.ontology import Ontology, Tree
from semkin.engine.data.terms import LexiconHeader, Terms
from semkin.engine.knowledge.excerpt import Excerpt
from semkin.engine.knowledge.opened import Opened, TableCache
from semkin.engine.knowledge.union import Joined, heirs_of, joined, joined_terms
from semkin.engine.text.lexicon import Lexicon, add_terms, empty_lexicon
from semkin.engine.text.matcher import Matcher
from semkin.engine.text.terms import header_of, terms_of


class Taxonomy(Protocol):
    """What the concept tree's measures need, which a store may fetch a batch at a time."""

    is_fetching: bool
    """Whether the last batch lacked rows, so that the next one probably will."""

    @property
    def matcher(self) -> Matcher: ...

    @property
    def summary(self) -> dict[str, int | str]: ...

    def tree_above(self, concepts: Longs) -> Tree:
        """A tree in which at least these concepts and their ancestors are filled in.

        Numbers that are no concept's are passed over.
        """

    def ref(self, concept: int) -> ConceptRef: ...


@dataclass(frozen=True)
class _NameIndex:
    lexicon: Lexicon
    header: LexiconHeader


class Knowledge(Opened[Ontology]):
    is_fetching = False

    @property
    def matcher(self) -> Matcher:
        return self.once("matcher", self._matcher)

    @property
    def summary(self) -> dict[str, int | str]:
        return self.once("summary", self.whole.summary)

    @property
    def taxonomy(self) -> Taxonomy:
        """The cheapest way to the concept tree."""
        return self.once("taxonomy", self._taxonomy)

    @property
    def excerpt(self) -> Excerpt | None:
        """A way to spare fetching the whole ontology, unless it is here already."""
        taxonomy = self if self.is_at_hand else self.taxonomy
        return taxonomy if isinstance(taxonomy, Excerpt) else None

    def tree_above(self, concepts: Longs) -> Tree:
        return self.whole.tree

    def ref(self, concept: int) -> ConceptRef:
        return ConceptRef(self.whole.ids[concept], self.whole.label(concept))

    def terms(self) -> tuple[Terms, LexiconHeader]:
        terms = terms_of(self.whole)
        return terms, header_of(self.whole, terms)

    def _matcher(self) -> Matcher:
        def index() -> _NameIndex:
            terms, header = self.terms()
            lexicon = empty_lexicon(header)
            add_terms(lexicon, terms, 0)
            return _NameIndex(lexicon, header)

        names = self.derived("names", _NameIndex, index)
        return Matcher(names.lexicon, names.header)

    def _taxonomy(self) -> Taxonomy:
        if self.origin and (rows := self.origin.store.ontology_rows(self.origin.dataset)):
            return Excerpt(rows, self.origin.dataset.summary)
        return self


@dataclass(frozen=True)
class _Heirs:
    concepts: Ints


class Union(Knowledge):
    """Several ontologies side by side. The first that has a name wins it."""

    def __init__(self, parts: Sequence[Knowledge], cache: TableCache | None = None) -> None:
        super().__init__(lambda: self.joined.ontology, cache)
        self.parts = parts

    @property
    def joined(self) -> Joined:
        return self.derived("union", Joined, lambda: joined([part.whole for part in self.parts]))

    @property
    def heirs(self) -> Ints:
        """As from `heirs_of`."""
        return self.derived("heirs", _Heirs, lambda: _Heirs(heirs_of(self.whole))).concepts

    def terms(self) -> tuple[Terms, LexiconHeader]:
        parts = [(len(part.whole), *part.terms()) for part in self.parts]
        return joined_terms(parts, self.joined.numbers)
