"""What a corpus measure's explanation shows: feature terms, example snippets and warnings."""

import numpy as np

from semkin.engine.data.inputs import Input, Word
from semkin.engine.knowledge.corpora.counting import is_content
from semkin.engine.measures.snippets.association import Features
from semkin.engine.measures.snippets.finders import Finder, QueryPair, in_both
from semkin.engine.measures.snippets.samples import QuerySnippets, spread
from semkin.engine.scoring.measure import Value
from semkin.engine.text.tokens import tokenize

EvidenceRows = list[dict[str, Value]]

SAME_WORDS = "the same words"
FEW_SNIPPETS = 10
_EXAMPLES = 3
_LONGEST_QUOTE = 100
_WORDS_IN_A_SENTENCE = 4


def as_text(given: Input) -> str:
    return given if isinstance(given, str) else "\n".join(given)


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."


def as_word(given: Input) -> Word:
    return Word(as_text(given), 0, len(as_text(given)))


def feature_table(
    finder: Finder, pair: QueryPair, sides: tuple[QuerySnippets, QuerySnippets], features: Features
) -> EvidenceRows:
    """Content words first, and among them by support times share, as one snippet says little."""
    sample = np.union1d(*(side.sample.snippets for side in sides))
    tokens = tokenize([snippet.text for snippet in finder.snippets(pair, sample)], finder.language)
    spellings = dict(zip(tokens.keys.tolist(), tokens.words(), strict=True))
    products = features.a * features.b
    shares = products / (features.lengths() or 1)
    content = is_content(features.words, finder.language)
    worth = products * features.supports
    order = np.lexsort((features.words, -features.supports, -worth, ~content))
    columns = (features.words, features.supports, features.a, features.b, shares)
    return [
        {
            "feature": spellings[key],
            "support": support,
            "confidence_a": a,
            "confidence_b": b,
            "share": share,
        }
        for key, support, a, b, share in zip(*(c[order].tolist() for c in columns), strict=True)
    ]


def snippet_table(
    finder: Finder, pair: QueryPair, sides: tuple[QuerySnippets, QuerySnippets]
) -> EvidenceRows:
    """A few snippets that hold both inputs, and a few of each alone."""
    a, b = sides
    both = in_both(a.holders, b.holders)
    chosen = {"both": both}
    for name, side in zip("ab", sides, strict=True):
        sample = side.sample.snippets if len(side.sample.snippets) else side.holders
        chosen[name] = np.setdiff1d(sample, both)
    examples = [numbers[spread(np.arange(len(numbers)), _EXAMPLES)] for numbers in chosen.values()]
    holds = [name for name, numbers in zip(chosen, examples, strict=True) for _ in numbers]
    snippets = finder.snippets(pair, np.concatenate(examples))
    return [
        {"holds": name, "text": text, "source": source}
        for name, (text, source) in zip(holds, snippets, strict=True)
    ]


def scarcity_notes(
    inputs: tuple[Input, Input], sides: tuple[QuerySnippets, QuerySnippets]
) -> list[str]:
    notes = []
    for given, side in zip(inputs, sides, strict=True):
        quoted, count = repr(shortened(as_text(given))), len(side.holders)
        if not count:
            notes.append(f"Too little evidence: no snippet holds {quoted}.")
            if isinstance(given, str) and given.count(" ") >= _WORDS_IN_A_SENTENCE:
                notes.append("A text is sought as one phrase. For sentences, use cooccurrence.")
        elif count < FEW_SNIPPETS:
            held = "1 snippet holds" if count == 1 else f"{count} snippets hold"
            notes.append(f"Too little evidence to be sure: only {held} {quoted}.")
    return list(dict.fromkeys(notes))
