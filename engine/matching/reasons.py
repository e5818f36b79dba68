"""Why each row got its hits, or none: in a line, and in full."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from semkin.engine.data.inputs import Input, Word
from semkin.engine.knowledge.browsing import lineage_of
from semkin.engine.matching import NO_MATCH
from semkin.engine.matching.fields import FieldScore
from semkin.engine.matching.matcher import (
    BROADER,
    EMPTY,
    OBEYED,
    OUTBID,
    REJECTED,
    UNRELATED,
    RowMatcher,
    Verdicts,
)
from semkin.engine.matching.ranked import reasons_for
from semkin.engine.matching.targets import VoteTarget
from semkin.engine.scoring.measure import Explanation, Match, Scorer

_FIXED = {
    OBEYED: "as in the examples",
    REJECTED: NO_MATCH,
    EMPTY: "the row has no text",
    UNRELATED: "nothing in the target is like it",
}
_LIKENESS = (0.985, "the same"), (0.6, "close"), (0, "differs")
_LONGEST_QUOTE = 60
_MOST_NARROWER = 3


class Grounds(NamedTuple):
    """What a hit's score was made from."""

    why: str
    fields: list[FieldScore]
    """Empty unless fields were compared apart."""


def sides_of(matcher: RowMatcher, verdicts: Verdicts, row: int, rank: int) -> tuple[Input, Input]:
    """The row, and the item or the example that gave the hit its score."""
    source, size = int(verdicts.shortlist.sources[row, rank]), len(matcher.target.catalogue)
    query = matcher.query(verdicts.rows[row])
    if source < size:
        return query, matcher.target.item(source)
    return query, matcher.query(matcher.examples[source - size].cells)


def grounds_of(matcher: RowMatcher, verdicts: Verdicts) -> list[list[Grounds]]:
    """By row and hit. A row with no hit has one, which says why not."""
    target, sources = matcher.target, verdicts.shortlist.sources
    is_hit = np.arange(matcher.depth) < verdicts.counts[:, None]
    is_plain = is_hit & (sources < len(target.catalogue)) & (verdicts.fates != BROADER)[:, None]
    rows, items = np.nonzero(is_plain)[0], sources[is_plain].astype(np.int64)
    queries = [matcher.query(verdicts.rows[row]) for row in rows.tolist()]
    words = iter(reasons_for(target.ranker, target.catalogue, queries, items))
    fields = iter(matcher.fields.listed(verdicts.rows, rows, items) if matcher.fields else ())

    def of_hit(row: int, rank: int) -> Grounds:
        own: list[FieldScore] = []
        if is_plain[row, rank]:
            parts, own = [next(words)], next(fields, own)
            parts += [f"{field.name} {_in_words(field.likeness)}" for field in own[1:]]
        else:
            parts = [f'like the example "{_short(sides_of(matcher, verdicts, row, rank)[1])}"']
        if isinstance(target, VoteTarget):
            answers = verdicts.shortlist.answers[row]
            votes = (answers == answers[rank]).sum()
            parts.insert(0, f"{votes} of the {(answers >= 0).sum()} nearest")
        return Grounds("; ".join(parts), own)

    return [
        [of_hit(row, rank) for rank in range(count)]
        if count and fate not in (BROADER, OBEYED)
        else [Grounds(_FIXED.get(fate) or _doubt(matcher, verdicts, row), [])]
        for row, (count, fate) in enumerate(zip(verdicts.counts, verdicts.fates, strict=True))
    ]


def _doubt(matcher: RowMatcher, verdicts: Verdicts, row: int) -> str:
    target, fate = matcher.target, verdicts.fates[row]
    first, *others = verdicts.shortlist.answers[row].tolist()
    if fate == BROADER:
        knowledge = target.ranker.knowledge
        below = (c for c in others if c >= 0 and c != first and first in lineage_of(knowledge, c))
        labels = [_short(target.label(c)) for c in dict.fromkeys(below)][:_MOST_NARROWER]
        return f"broader: it may be {' or '.join(labels)}"
    if fate == OUTBID:
        return "other rows fit its candidates better, or none is likely"
    named = f"{_short(target.label(first))} ({target.id(first)})"
    return f"unsure: the likeliest is {named}, at {verdicts.confidences[row, 0]:.2f}"


def _in_words(likeness: float) -> str:
    return next(words for least, words in _LIKENESS if likeness >= least)


def _short(given: Input) -> str:
    text = " ".join(str(given)[: 2 * _LONGEST_QUOTE].split())
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"


def explanation_by_fields(scorer: Scorer[Any], fields: Sequence[FieldScore]) -> Explanation:
    """Shares add up to the score. Spans count each side's fields as joined by line breaks."""
    whole, starts = Explanation(), (0, 0)
    for field in fields:
        if field.is_amount:
            a, b = (Word(cell, 0, len(cell)) for cell in (field.left, field.right))
            match = Match(a, b, field.likeness, "as amounts", similarity=field.likeness)
            own = Explanation([a], [b], [match])
        else:
            own = scorer.explain(field.left, field.right)
        whole.left.extend(_moved(word, starts[0]) for word in own.left)
        whole.right.extend(_moved(word, starts[1]) for word in own.right)
        for match in own.matches:
            left = match.left and _moved(match.left, starts[0])
            right = match.right and _moved(match.right, starts[1])
            whole.matches.append(
                replace(match, left=left, right=right, share=match.share * field.share)
            )
        whole.notes.extend(f"{field.name}: {note}" for note in own.notes)
        starts = starts[0] + len(field.left) + 1, starts[1] + len(field.right) + 1
    whole.matches.sort(key=lambda match: -match.share)
    return whole


def _moved(word: Word, by: int) -> Word:
    return replace(word, start=word.start + by, end=word.end + by)
