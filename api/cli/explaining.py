"""An explanation, as tables for a terminal."""

from semkin.api.cli.base import print_table
from semkin.engine.data.inputs import ConceptRef, Word
from semkin.engine.scoring.measure import Explanation

_MOST_ROWS = 20
_MOST_CONCEPTS = 3


def print_explanation(explanation: Explanation) -> None:
    matches = explanation.matches
    rows: list[tuple[object, ...]] = [
        (m.share, _written(m.left), _written(m.right), m.relation, " > ".join(map(_named, m.via)))
        for m in matches[:_MOST_ROWS]
    ]
    if rest := matches[_MOST_ROWS:]:
        rows.append((sum(match.share for match in rest), "", "", f"{len(rest):,} more", ""))
    if rows:
        print_table(["share", "a", "b", "how", "through"], rows, "What carries the score")
    words: list[tuple[str, str, str]] = []
    for side, found in (("a", explanation.left), ("b", explanation.right)):
        for word in found[:_MOST_ROWS]:
            words.append(
                (side, _written(word), ", ".join(map(_named, word.concepts[:_MOST_CONCEPTS])))
            )
        if len(found) > _MOST_ROWS:
            words.append((side, f"{len(found) - _MOST_ROWS:,} more", ""))
    if any(concepts for _, _, concepts in words):
        print_table(["in", "word", "concepts"], words, "What each word reached")
    for title, records in explanation.evidence.items():
        if records:
            cells = [list(record.values()) for record in records[:_MOST_ROWS]]
            print_table(list(records[0]), cells, title.replace("_", " ").capitalize())
    if explanation.notes:
        print("", *explanation.notes, sep="\n")


def _written(word: Word | None) -> str:
    return "" if word is None else word.text + (" (denied)" if word.denied else "")


def _named(concept: ConceptRef) -> str:
    """An id such as dog.n.01 already holds its label."""
    is_plain = concept.id.lower().replace("_", " ").startswith(concept.label.lower())
    return concept.id if is_plain else f"{concept.label} ({concept.id})"
