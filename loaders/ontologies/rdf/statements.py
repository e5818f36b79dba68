"""Triples by what their predicates mean, with an account of those that were used."""

from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence

from semkin.loaders.ontologies.common.naming import grouped, local_name
from semkin.loaders.ontologies.common.reading import Reading
from semkin.loaders.ontologies.rdf.triples import BLANK_NODE, OWL, RDF, RDFS, XL, Triples
from semkin.loaders.ontologies.rdf.vocabulary import IN_OWL, MEANINGS, PREFIXES

_PARTS = [OWL + "Restriction", OWL + "Class", RDF + "List"]
_PARTS += [IN_OWL + "Synonym", IN_OWL + "Definition"]
"""Blank nodes of these types are accounted for by the statement that they belong to."""


class Statements:
    def __init__(self, triples: Triples) -> None:
        self._triples = triples
        self.meanings = _declared_meanings(triples)
        self._kinds = grouped((as_, (name, swap)) for name, (as_, swap) in self.meanings.items())
        self._used: Counter[str] = Counter()
        self._holders: set[str] = set()
        # SKOS-XL labels, and some publishers' synonyms and definitions, are nodes with the text.
        self._held: dict[str, list[tuple[str, str]]] = {}
        for predicate in (RDFS + "label", RDF + "value", XL + "literalForm"):
            self._held |= grouped((s, (text, tag)) for s, text, tag in triples.texts[predicate])

    def links(
        self, meaning: str, is_wanted: Callable[[str, str], object] = lambda *_: True
    ) -> list[tuple[str, str]]:
        found = []
        for predicate, is_inverse in self._kinds.get(meaning, [(meaning, False)]):
            stated = self._triples.links[predicate]
            pairs = ((b, a) for a, b in stated) if is_inverse else stated
            wanted = [pair for pair in pairs if is_wanted(*pair)]
            self._used[predicate] += len(wanted)
            found += wanted
        return found

    def literals(self, predicate: str, subjects: Container[str]) -> list[tuple[str, str, str]]:
        found = [triple for triple in self._triples.texts[predicate] if triple[0] in subjects]
        self._used[predicate] += len(found)
        return found

    def texts(self, meaning: str, concepts: Container[str]) -> Iterator[tuple[str, str, str]]:
        """Each concept with a text and its language, whether stated directly or through a node."""
        for predicate, _ in self._kinds.get(meaning, [(meaning, False)]):
            yield from self.literals(predicate, concepts)
            for subject, node in self._triples.links[predicate]:
                if subject in concepts and node in self._held and node not in concepts:
                    self._used[predicate] += 1
                    self._holders.add(node)
                    yield from ((subject, *text) for text in self._held[node])

    def account(self, concepts: Container[str], reading: Reading) -> None:
        """What was left is said by predicate for concepts, and by type for other resources."""
        triples, about, others = self._triples, Counter[str](), dict[str, None]()
        every: list[tuple[str, Sequence[tuple[str, ...]]]]
        every = [*triples.links.items(), *triples.texts.items()]
        for predicate, stated in every:
            outside = [triple[0] for triple in stated if triple[0] not in concepts]
            about[predicate] += len(stated) - len(outside)
            others.update(dict.fromkeys(outside))
        del about[RDF + "type"]
        prefixes = {space: prefix for prefix, space in triples.prefixes.items()} | PREFIXES

        def short(iri: str) -> str:
            prefix = prefixes.get(iri.removesuffix(local_name(iri)))
            return f"{prefix}:{local_name(iri)}" if prefix else local_name(iri)

        for counts, into in ((+self._used, reading.used), (about - self._used, reading.left)):
            for predicate, count in counts.items():
                into[short(predicate)] += count
        types = dict(triples.links[RDF + "type"])
        for node in others:
            kind = types.get(node)
            is_part = node.startswith(BLANK_NODE) and kind in (None, *_PARTS)
            if not is_part and node not in self._holders:
                reading.left[f"{short(kind)} resources" if kind else "untyped resources"] += 1
        reading.left.update(triples.unread)


def _declared_meanings(triples: Triples) -> dict[str, tuple[str, bool]]:
    """The known meanings, handed on to sub-properties, equivalents and inverses."""
    links = triples.links
    heirs = [(parent, (child, False)) for child, parent in links[RDFS + "subPropertyOf"]]
    for predicate, is_inverse in ((OWL + "equivalentProperty", False), (OWL + "inverseOf", True)):
        for a, b in links[predicate]:
            heirs += [(a, (b, is_inverse)), (b, (a, is_inverse))]
    by_property, meanings = grouped(heirs), dict(MEANINGS)
    waiting = list(meanings)
    for known in waiting:
        meaning, is_swapped = meanings[known]
        for heir, is_inverse in sorted(by_property.get(known, ())):
            if heir not in meanings:
                meanings[heir] = meaning, is_swapped != is_inverse
                waiting.append(heir)
    return meanings
