"""Match rows to a target: shortlist each partition by itself, and then judge the shortlists."""

from collections.abc import Iterable, Iterator, Sequence
from contextvars import copy_context
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.tables import ABSENT, Bools, Floats, Longs
from semkin.engine.data.collection import Collection, ItemLayout, StoredItem
from semkin.engine.knowledge.catalogue import Items
from semkin.engine.knowledge.opened import Opened
from semkin.engine.matching.assignment import assigned, assigned_confidence, contested
from semkin.engine.matching.broader import shared_ancestors
from semkin.engine.matching.confidence import (
    MOST_CONFIDENCE,
    Calibration,
    Shortlist,
    calibration_of,
    chance,
    fitted,
    weighed,
)
from semkin.engine.matching.fields import Cells, Fields
from semkin.engine.matching.ranked import best_items, scores_of
from semkin.engine.matching.targets import ConceptTarget, Target, text_key
from semkin.engine.progress import report, reporting_to

MATCHED, BROADER, OBEYED, REJECTED, EMPTY, UNRELATED, UNSURE, OUTBID = range(8)
"""A row's fate. It has hits if it is below `REJECTED`, where an example says that it has none."""

_DEEPER = 3
"""So many times more items are wanted where fields, or other rows, may change their order."""
_PAIRS_A_PARTITION, _CHARACTERS_A_PARTITION = 1_000_000, 6_000_000
_FEWEST_CONFIRMED, _TRUST = 10, 20
_STAGE = "Matching"


class Example(NamedTuple):
    cells: Cells
    answer: int
    """`ABSENT` if the row has no match."""


class Verdicts(NamedTuple):
    """Some rows, with their candidates by confidence. A row's first `counts` are its hits."""

    rows: Sequence[Cells]
    shortlist: Shortlist
    confidences: Floats
    counts: Longs
    fates: Longs


@dataclass
class RowMatcher:
    target: Target
    k: int = 1
    one_to_one: bool = False
    min_confidence: float = 0
    fields: Fields | None = None
    threads: int = 1
    examples: list[Example] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        self.calibration: Calibration = calibration_of(self.target.kind)
        self.depth = max(self.target.depth * (_DEEPER if self.one_to_one else 1), self.k)
        self._sought = max(self.depth, self.target.depth * _DEEPER) if self.fields else self.depth
        self.names: Items | None = None
        """The examples' texts."""
        self._obeyed: dict[Cells, int] = {}

    def query(self, row: Cells) -> str:
        return self.fields.query(row) if self.fields else "\n".join(filter(None, row))

    def run(self, rows: Iterable[Cells], total: int | None = None) -> Iterator[Verdicts]:
        return self.verdicts(self.shortlists(rows, total))

    def verdicts(self, parts: Iterable[tuple[list[Cells], Shortlist]]) -> Iterator[Verdicts]:
        """A partition at a time. One to one, the first comes only when all have been ranked."""
        if not self.one_to_one:
            yield from (self.judge(*part) for part in parts)
        elif ranked := list(parts):
            columns = zip(*(shortlist for _, shortlist in ranked), strict=True)
            every = [row for own, _ in ranked for row in own]
            yield self.judge(every, Shortlist(*map(np.concatenate, columns)))

    def shortlists(
        self, rows: Iterable[Cells], total: int | None = None
    ) -> Iterator[tuple[list[Cells], Shortlist]]:
        done, outer = 0, copy_context()

        def relay(_: str, step: int, steps: int | None) -> None:
            outer.run(report, _STAGE, done + len(part) * step // (steps or step + 1), total)

        for part in self.partitions(rows):
            report(_STAGE, done, total)
            with reporting_to(relay):
                shortlist = self.shortlist(part)
            done += len(part)
            report(_STAGE, done, total)
            yield part, shortlist

    def partitions(self, rows: Iterable[Cells], share: float = 1) -> Iterator[list[Cells]]:
        """Large ones are quicker, as each looks up its own words. Workers take a `share` of one."""
        part, characters = [], 0
        for row in rows:
            part.append(row)
            characters += sum(map(len, row))
            pairs = len(part) * self._sought
            if max(pairs / _PAIRS_A_PARTITION, characters / _CHARACTERS_A_PARTITION) >= share:
                yield part
                part, characters = [], 0
        if part:
            yield part

    def shortlist(self, rows: Sequence[Cells]) -> Shortlist:
        """Nearly all of the work. A row's candidates depend on no other row."""
        found = self._items_for(rows)
        return self._with_examples(found, rows) if self.names else found

    def _items_for(self, rows: Sequence[Cells]) -> Shortlist:
        target, queries = self.target, list(map(self.query, rows))
        where = target.ranker, target.catalogue, target.allowed
        items, scores = best_items(*where, queries, self._sought, self.k, self.threads)
        answers = np.where(items >= 0, target.answers[items], ABSENT).astype(np.int32)
        if not self.fields:
            return Shortlist(answers, items, scores, scores)
        cells, merits = np.nonzero(items >= 0), np.zeros(scores.shape)
        compared = self.fields.compare(rows, cells[0], items[cells].astype(np.int64))
        scores[cells] = np.where(np.isnan(compared.scores), scores[cells], compared.scores)
        merits[cells] = scores[cells] * compared.trust
        return self._best(Shortlist(answers, items, scores, merits))

    def _with_examples(
        self, found: Shortlist, rows: Sequence[Cells], are_examples: bool = False
    ) -> Shortlist:
        """Examples are further names of their answers. None is a name for itself."""
        assert self.names is not None
        target, known = self.target, np.array([e.answer for e in self.examples], np.int32)
        is_allowed = np.zeros(len(target) + 1, np.bool_)
        is_allowed[target.answers[target.allowed]] = True
        is_allowed[target.answers.max() + 1 : -1] = True  # Values that only examples have.
        where = target.ranker, self.names, is_allowed[known]
        queries = list(map(self.query, rows))
        places, scores = best_items(*where, queries, self.depth, self.k, self.threads)
        is_kept = (places >= 0) & ~(are_examples & (places == np.arange(len(rows))[:, None]))
        answers, scores = np.where(is_kept, known[places], ABSENT), scores * is_kept
        more = answers, len(target.catalogue) + places, scores, scores
        joined: list[Any] = [np.hstack(pair) for pair in zip(found.arrays, more, strict=True)]
        return self._best(Shortlist(*joined))

    def _best(self, found: Shortlist) -> Shortlist:
        merits = np.where(found.answers >= 0, found.merits.round(9), -1)
        return found.taken(np.argsort(-merits, axis=1, kind="stable")[:, : self.depth])

    def learn(self, examples: Iterable[Example]) -> bool:
        """Obey these from now on, and say whether they were enough to fit confidence again.

        Corrections alone are not: they are only the rows that went wrong.
        """
        distinct = {_row_key(example.cells): example for example in examples}
        self.examples = list(distinct.values())
        self._obeyed = {key: at for at, key in enumerate(distinct)}
        rows = [example.cells for example in self.examples]
        items = [StoredItem(str(at), self.query(row), {}) for at, row in enumerate(rows)]
        collection = Collection.of(items, [], ItemLayout(), 1)
        self.names = Items(Opened(lambda: collection), self.target.ranker.knowledge)
        known = np.array([[example.answer] for example in self.examples])
        found = self._items_for(rows)
        guesses = self.calibration.confidences(found).argmax(axis=1)[:, None]
        if ((found.taken(guesses).answers == known) & (known >= 0)).sum() < _FEWEST_CONFIRMED:
            return False
        found = self._with_examples(found, rows, are_examples=True)
        is_right = (found.answers == known) & (known >= 0)
        self.calibration = self.calibration.refitted(found, is_right, _TRUST)
        return True

    def judge(self, rows: Sequence[Cells], shortlist: Shortlist) -> Verdicts:
        confidences = self.calibration.confidences(shortlist)
        fates = np.where(shortlist.answers[:, 0] >= 0, MATCHED, UNRELATED)
        fates[[not any(row) for row in rows]] = EMPTY
        shortlist = Shortlist(*(np.copy(own) for own in shortlist.arrays))
        self._obey(rows, shortlist, confidences, fates)
        is_open, firsts = fates == MATCHED, confidences.argmax(axis=1)
        if self.one_to_one:
            confidences, firsts = self._contest(shortlist, confidences, fates)
            fates[is_open & (firsts == ABSENT)] = OUTBID
        order = confidences + (np.arange(self.depth) == firsts[:, None])
        order = np.argsort(-order.round(12), axis=1, kind="stable")
        shortlist, confidences = shortlist.taken(order), np.take_along_axis(confidences, order, 1)
        confidences[is_open] = confidences[is_open].clip(0, MOST_CONFIDENCE)
        fates[(fates == MATCHED) & (confidences[:, 0] < self.min_confidence)] = UNSURE
        is_hit = (confidences > 0) & (confidences >= self.min_confidence)
        counts = is_hit.cumprod(axis=1).sum(axis=1).clip(0, self.k) * (fates < REJECTED)
        verdicts = Verdicts(rows, shortlist, confidences, counts, fates)
        if isinstance(self.target, ConceptTarget) and not self.one_to_one:
            self._broaden(self.target, verdicts)
        return verdicts

    def _obey(
        self, rows: Sequence[Cells], shortlist: Shortlist, confidences: Floats, fates: Longs
    ) -> None:
        taken = set()
        for row, cells in enumerate(rows if self._obeyed else ()):
            if (place := self._obeyed.get(_row_key(cells))) is None or place in taken:
                continue
            answer, source = self.examples[place].answer, len(self.target.catalogue) + place
            for own, value in zip(shortlist.arrays, (answer, source, 1, 1), strict=True):
                own[row, 0] = value
            confidences[row], fates[row] = 0, REJECTED if answer == ABSENT else OBEYED
            confidences[row, 0] = answer != ABSENT
            if self.one_to_one and answer != ABSENT:
                taken.add(place)

    def _contest(self, shortlist: Shortlist, alone: Floats, fates: Longs) -> tuple[Floats, Longs]:
        """The confidences given the other rows, and the rank of each row's answer."""
        answers, is_obeyed = shortlist.answers, fates == OBEYED
        is_free: Bools = ~np.isin(answers, answers[is_obeyed, 0]) & ~is_obeyed[:, None]
        # What a taken answer had is shared out among the others, and the chance of none.
        alone = alone * is_free / (1 - (alone * ~is_free).sum(axis=1, keepdims=True)).clip(1e-9)
        together = contested(answers, alone, int(self.target.allowed.sum()))
        ranks = assigned(answers, together)
        cells = np.flatnonzero(ranks >= 0), ranks[ranks >= 0]
        own = assigned_confidence(alone[cells], together[cells], fitted("assigned"))
        rest = ((1 - own) / (1 - together[cells]).clip(1e-9)).clip(0, 1)
        together[cells[0]] *= rest[:, None]
        together[cells] = own
        together[is_obeyed, 0], ranks[is_obeyed] = 1, 0
        return together, ranks

    def _broaden(self, target: ConceptTarget, verdicts: Verdicts) -> None:
        """The ancestor goes before the row's candidates."""
        table, shortlist, confidences, counts, fates = verdicts
        if not len(unsure := np.flatnonzero(fates == UNSURE)):
            return
        found = shared_ancestors(target, shortlist.answers, confidences, unsure.astype(np.int32))
        chances = chance(weighed(found.signs, fitted("broader"))).clip(0, MOST_CONFIDENCE)
        kept = np.flatnonzero(chances >= self.min_confidence)
        rows, lowest = np.unique(found.rows[kept], return_index=True)
        concepts = found.concepts[kept[lowest]]
        queries = [self.query(table[row]) for row in rows.tolist()]
        scores = scores_of(target.ranker, queries, list(map(target.id, concepts.tolist())))
        firsts: list[Any] = [concepts, concepts, scores, scores, chances[kept[lowest]]]
        for own, first in zip((*shortlist.arrays, confidences), firsts, strict=True):
            own[rows] = np.column_stack([first, own[rows, :-1]])
        counts[rows], fates[rows] = 1, BROADER


def _row_key(row: Cells) -> Cells:
    return tuple(map(text_key, row))
