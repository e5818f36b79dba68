"""The part of a remote ontology that has been needed so far. Each batch fetches what it lacks."""

from collections.abc import Iterable, Sequence
from threading import Lock

import numpy as np

from semkin.engine.arrays.kernels import kernel
from semkin.engine.arrays.keys import claim_slots, empty_slots, slot_of
from semkin.engine.arrays.tables import Longs
from semkin.engine.data.inputs import ConceptRef
from semkin.engine.data.ontology import Tree
from semkin.engine.data.rows import LineageRow, NamesRow, OntologyRows
from semkin.engine.text.lexicon import MOST_FORMS, Lexicon, add_terms, base_forms, empty_lexicon
from semkin.engine.text.matcher import Matcher
from semkin.engine.text.mentions import StemKeys
from semkin.engine.text.tokens import Tokens

_MOST_REMEMBERED = 400_000


@kernel
def _unasked(asked: Longs, keys: Longs) -> Longs:
    places = np.empty(len(keys), np.int64)
    count = 0
    for place, key in enumerate(keys):
        places[count] = place
        count += asked[slot_of(asked, key)] != key
    return places[:count]


@kernel
def _form_keys(lexicon: Lexicon, tokens: Tokens, chosen: Longs) -> Longs:
    keys = np.empty(len(chosen) * MOST_FORMS, np.int64)
    parts = np.empty(MOST_FORMS, np.int64)
    count = 0
    for token in chosen:
        count += base_forms(lexicon, tokens, token, keys[count:], parts)
    return keys[:count]


class _FetchingMatcher(Matcher):
    def __init__(self, rows: OntologyRows) -> None:
        header = rows.header()
        super().__init__(empty_lexicon(header), header)
        self._rows = rows
        self._lock = Lock()
        self._heads: set[int] = set()
        self._used = 0
        self._asked, self._asked_count = empty_slots(_MOST_REMEMBERED), 0

    def _prepare(self, texts: Sequence[str], tokens: Tokens, stems: StemKeys) -> None:
        # A word's key is inverted, since a one-word text has the same key but other heads.
        bare = (tokens.offsets[1:] == tokens.offsets[:-1]) | [" " not in t.strip() for t in texts]
        words, ids = ~tokens.keys, tokens.id_keys[bare]
        new_words, new_ids = _unasked(self._asked, words), ids[_unasked(self._asked, ids)]
        if len(new_words) + len(new_ids) == 0:
            return
        new_words = new_words[np.unique(words[new_words], return_index=True)[1]]
        heads = [new_ids, _form_keys(self.lexicon, tokens, new_words)]
        heads += [keys[new_words] for keys in stems if len(keys)]
        with self._lock:
            if wanted := set(np.concatenate(heads).tolist()) - self._heads:
                terms = self._rows.terms(list(wanted))
                add_terms(self.lexicon, terms, self._used)
                self._used += len(terms.texts)
                self._heads.update(terms.heads.tolist())
            self._remember(np.concatenate([words[new_words], new_ids])[:_MOST_REMEMBERED])

    def _remember(self, keys: Longs) -> None:
        """Start afresh when full, so that endless unknown words cannot use up memory."""
        if self._asked_count + len(keys) > _MOST_REMEMBERED:
            self._asked, self._asked_count = empty_slots(_MOST_REMEMBERED), 0
        claim_slots(self._asked, keys)
        self._asked_count += len(keys)


class Excerpt:
    """A `Taxonomy` whose names and relevancy sets come from a store's queries."""

    def __init__(self, rows: OntologyRows, summary: dict[str, int | str]) -> None:
        self.matcher: Matcher = _FetchingMatcher(rows)
        self.summary = summary
        self.is_fetching = True
        self.rows = rows
        size = int(summary["concepts"])
        self._tree = Tree(*(np.zeros(size, np.int32) for _ in Tree._fields))
        self._filled = np.zeros(size, np.bool_)
        self._refs: dict[int, ConceptRef] = {}
        self._names: dict[int, NamesRow] = {}

    def tree_above(self, concepts: Longs) -> Tree:
        concepts = concepts[(concepts >= 0) & (concepts < len(self._filled))]
        filled = self._filled[concepts]
        self.is_fetching = is_fetching = not filled.all()
        if is_fetching:
            rows = self.rows.relevancy(np.unique(concepts[~filled]).tolist())
            numbers = [row.first for row in rows]
            self._tree.parent[numbers] = [row.parent for row in rows]
            self._tree.last[numbers] = [row.last for row in rows]
            self._tree.height[numbers] = [row.height for row in rows]
            self._refs.update((row.first, ConceptRef(row.id, row.label)) for row in rows)
            self._filled[numbers] = True
        return self._tree

    def lineages(self, concepts: Sequence[int]) -> list[LineageRow]:
        rows = self.rows.lineages(concepts) if concepts else []
        self._refs.update((row.number, ConceptRef(row.id, row.label)) for row in rows)
        return rows

    def names(self, concepts: Iterable[int]) -> list[NamesRow]:
        wanted = list(concepts)
        if lacking := [concept for concept in wanted if concept not in self._names]:
            rows = self.rows.names(lacking)
            self._refs.update((row.number, ConceptRef(row.id, row.names[0])) for row in rows)
            self._names.update((row.number, row) for row in rows)
        return list(map(self._names.__getitem__, wanted))

    def ref(self, concept: int) -> ConceptRef:
        if concept not in self._refs:
            self.names([concept])
        return self._refs[concept]
