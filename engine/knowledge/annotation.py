"""The concepts that texts mention, where, and what is said of each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from semkin.engine.arrays.kernels import long, monomorphic_kernel
from semkin.engine.arrays.tables import ABSENT, Longs
from semkin.engine.data.inputs import ConceptRef, Status
from semkin.engine.data.records import Record
from semkin.engine.knowledge.browsing import branches_among
from semkin.engine.knowledge.ontologies import Knowledge, Taxonomy
from semkin.engine.text.context.cues import Cue, CueTrie, cue_trie
from semkin.engine.text.context.marking import mark_context, status_of
from semkin.engine.text.loose.look_alikes import LookAlikes, Span
from semkin.engine.text.loose.mentions import Phrases, coordinated_names, join_loose_names
from semkin.engine.text.loose.names import LooseNames, loose_names_of
from semkin.engine.text.loose.vocabulary import Vocabulary
from semkin.engine.text.loose.word_table import WordReader
from semkin.engine.text.matcher import Reading
from semkin.engine.text.mentions import DENIAL, DENIED, WHOLE_TEXT
from semkin.engine.text.stems import Stems
from semkin.engine.text.tokens import STOP_WORD

_MOST_SENSES = 10
_LONGEST_NESTED = 8


@dataclass(frozen=True)
class Annotation(Record):
    """`id` and `label` are of the commonest sense."""

    text: str
    start: int
    end: int
    id: str
    label: str
    denied: bool
    """Also where the status is "other person", as in "no family history of asthma"."""
    other_senses: tuple[ConceptRef, ...]
    status: Status
    exact: bool
    """False for a name that was found in other words, mistyped, or in parts."""


class Annotator:
    def __init__(self, knowledge: Knowledge, loose: LooseNames | None = None) -> None:
        self._knowledge, self._excerpt = knowledge, (excerpt := knowledge.excerpt)
        self._taxonomy: Taxonomy = excerpt or knowledge

        def index() -> LooseNames:
            stored = excerpt.rows.loose_names(LooseNames) if excerpt else None
            return stored or loose_names_of(knowledge.whole)

        self._loose = loose = loose or knowledge.derived("loose names", LooseNames, index)
        language = self._taxonomy.matcher.language
        irregular = excerpt.rows.header().irregular if excerpt else knowledge.whole.irregular
        vocabulary = Vocabulary(loose.words, Stems(language, irregular))
        self._words = WordReader(loose.known, vocabulary)
        self._look_alikes = LookAlikes(language, self._plain_names)
        self._refs: dict[int, ConceptRef] = {}

    def annotate(
        self,
        texts: Sequence[str],
        under: tuple[str, ...] = (),
        nested: bool = False,
        cues: tuple[Cue, ...] = (),
    ) -> list[list[Annotation]]:
        """`under` names the tops of the branches to keep."""
        language = self._taxonomy.matcher.language
        trie = cue_trie(language, cues) if cues else cue_trie(language)
        spans = self._spans(texts, trie)
        if nested:
            spans += self._nested(texts, spans, trie)
        spans.sort(key=lambda span: (span.given, span.start, -span.end))
        senses_met = (concept for span in spans for concept in span.senses)
        branches = branches_among(self._knowledge, under, senses_met) if under else None
        if self._excerpt:
            self._excerpt.names(concept for span in spans for concept in span.senses)
        spans = self._look_alikes.without(texts, spans)
        found: list[list[Annotation]] = [[] for _ in texts]
        refs = self._refs
        for given, start, end, senses, flags, is_exact in spans:
            if branches is not None and not (senses := [c for c in senses if branches[c]]):
                continue
            first, *others = [refs.get(c) or self._ref(c) for c in senses[:_MOST_SENSES]]
            found[given].append(
                Annotation(
                    texts[given][start:end], start, end, first.id, first.label, flags & DENIED > 0,
                    tuple(others), status_of(flags), is_exact,
                )
            )  # fmt: skip
        return found

    def _ref(self, concept: int) -> ConceptRef:
        return self._refs.setdefault(concept, self._taxonomy.ref(concept))

    def _plain_names(self, concept: int) -> list[str]:
        """Empty for a concept that has a part of speech."""
        if self._excerpt:
            [row] = self._excerpt.names([concept])
            return [] if row.part_of_speech else row.names
        whole = self._knowledge.whole
        names = range(*whole.names.offsets[concept : concept + 2])
        return [] if whole.parts_of_speech[concept] else [whole.names.texts[at] for at in names]

    def _spans(self, texts: Sequence[str], trie: CueTrie) -> list[Span]:
        """The longest names in order, and then those that share words with one of them."""
        reading = self._taxonomy.matcher.find_names(texts, trie)
        tokens, mentions, table = reading.tokens, reading.mentions, self._loose.bags
        if self._loose.words.roots:
            words = self._words.read(tokens)
            phrases = join_loose_names(table, words, mentions, trie)
            shared = coordinated_names(table, words, mentions, phrases).tolist()
        else:
            each = np.arange(len(mentions.flags))
            own = (mentions.offsets, mentions.tokens, mentions.flags)
            phrases, shared = Phrases(*own, each, np.full(len(each), ABSENT)), []
        flags = phrases.flags
        mark_context(trie, tokens, reading.marks, phrases.offsets, phrases.tokens, flags)
        spans = _named(reading, phrases)
        for first, after, concept, phrase in shared:
            mention = int(phrases.mentions[phrase])
            [(given, start, end)] = reading.spans(np.array([mention]), np.array([mention]))
            start += int(tokens.starts[first] - tokens.starts[mentions.tokens[mention]])
            end += int(tokens.ends[after - 1] - tokens.ends[mentions.tokens[mention + 1] - 1])
            spans.append(Span(given, start, end, [concept], int(flags[phrase]), False))
        return spans

    def _nested(self, texts: Sequence[str], outer: list[Span], trie: CueTrie) -> list[Span]:
        """Each run of words inside a name is read alone, and kept if all of it is a name."""
        outer = [span for span in outer if not span.flags & WHOLE_TEXT]
        names = list({texts[span.given][span.start : span.end]: None for span in outer})
        parts = dict(zip(names, self._parts(names), strict=True))
        pieces = list({name[a:b]: None for name in names for a, b, _ in parts[name]})
        named = {
            pieces[span.given]: span
            for span in reversed(self._spans(pieces, trie))
            if span.end - span.start == len(pieces[span.given]) and not span.flags & WHOLE_TEXT
        }
        taken = {(span.given, span.start, span.end) for span in outer}
        found = []
        for given, start, end, senses, flags, _ in outer:
            name = texts[given][start:end]
            for a, b, denied in parts[name]:
                place, inner = (given, start + a, start + b), named.get(name[a:b])
                if inner and inner.senses[0] != senses[0] and place not in taken:
                    taken.add(place)
                    found.append(Span(*place, inner.senses, flags | denied, inner.is_exact))
        return found

    def _parts(self, names: list[str]) -> Iterator[list[tuple[int, int, int]]]:
        """The runs of each name's words, with `DENIED` for the aura of "migraine without aura"."""
        reading = self._taxonomy.matcher.read(names, longest=1)
        content = np.flatnonzero(reading.is_content())
        words: list[list[tuple[int, int, int]]] = [[] for _ in names]
        denials = (reading.mentions.flags[content] & DENIED).tolist()
        for (given, start, end), denied in zip(
            reading.spans(content, content), denials, strict=True
        ):
            words[given].append((start, end, denied))
        for own in words:
            pairs = (p for p in combinations(range(len(own)), 2) if p[1] - p[0] < _LONGEST_NESTED)
            runs = own + [(own[a][0], own[b][1], own[a][2]) for a, b in pairs]
            yield runs if len(own) > 1 else []


@monomorphic_kernel
def _named_rows(phrases: Phrases, senses: Longs) -> Longs:
    """For each name: its first and last mention, its rows of senses, its concept and its flags."""
    rows, count = np.empty((6, len(phrases.flags)), np.int64), 0
    for at, first in enumerate(phrases.mentions):
        after = phrases.mentions[at + 1] if at + 1 < len(phrases.flags) else len(senses) - 1
        concept, flags = phrases.concepts[at], phrases.flags[at]
        row = (first, after - 1, senses[first], senses[first + 1], concept, long(flags))
        for column, value in enumerate(row):
            rows[column, count] = value
        count += (row[2] < row[3] or concept != ABSENT) and not flags & (STOP_WORD | DENIAL)
    return rows[:, :count].copy()


def _named(reading: Reading, phrases: Phrases) -> list[Span]:
    rows = _named_rows(phrases, reading.mentions.senses)
    if not rows.size:
        return []
    concepts = reading.mentions.concepts.tolist()
    return [
        Span(*place, concepts[low:high] if loose == ABSENT else [loose], flags, loose == ABSENT)
        for place, (low, high, loose, flags) in zip(
            reading.spans(rows[0], rows[1]), rows[2:].T.tolist(), strict=True
        )
    ]


def annotator_of(knowledge: Knowledge) -> Annotator:
    return knowledge.once("annotator", lambda: Annotator(knowledge))
