"""`python -m benchmarks.quality` rewrites the tables of rated pairs in docs/quality.md.

Semkin's figures are worked out anew each time. A peer's scores are kept in the benchmarks' store
until its version, the code that runs it, or the data changes.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from xxhash import xxh3_64_hexdigest

from benchmarks import peers
from benchmarks.harness import data, pairs, wordllama_scores, wordnet_store
from benchmarks.report import Aside, put_table
from semkin.api import Semkin
from semkin.engine.arrays.tables import Floats
from semkin.engine.measures.snippets import MEASURES as CORPUS_MEASURES
from semkin.engine.scoring import evaluation

System = Callable[[str], Floats]
"""From the name of a rated set, such as "report/rg65", to a score for each of its pairs."""

WORD_SETS = ("mc30", "rg65", "ws353-sim", "simlex999", "simverb3500", "men3000")
TEXT_SETS = ("stsb-test", "sick-test", "lee50")
PARTLY_TUNED = ("simlex999", "simverb3500", "men3000")
CLASSIC = ("path", "wup", "lch", "li", "resnik", "lin", "jcn", "zhou", "wang", "simgic")
MSRP, MSRP_TRAIN = "report/msrp-test", "tune/msrp-train"
PAPERS_THRESHOLD = 0.6


@cache
def _store() -> Semkin:
    """A store of its own, with WordNet and the Wikipedia sample."""
    kin = Semkin(wordnet_store() / "quality")
    if "wikipedia" not in {info["name"] for info in kin.datasets()}:
        kin.load_corpus(sorted(data("corpora").glob("wikipedia-*.txt.gz")), name="wikipedia")
    return kin


@cache
def _rated(name: str) -> tuple[list[str], list[str], Floats]:
    lefts, rights, ratings = pairs(f"{name}.tsv")
    return lefts, rights, np.array(ratings)


@cache
def _semkin(measure: str, **options: Any) -> System:
    return cache(lambda name: _store().score(*_rated(name)[:2], measure, **options))


def _peer(package: str, score: Callable[..., Any], **form: Any) -> System:
    def scores(name: str) -> Floats:
        recipe = f"{package} {version(package)} {score.__name__} {form}".encode()
        recipe += Path(peers.__file__).read_bytes() + data(f"{name}.tsv").read_bytes()
        path = wordnet_store() / "quality" / "peers" / f"{xxh3_64_hexdigest(recipe)}.npy"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            np.save(path, np.array(score(*_rated(name)[:2], **form), np.float64))
        found: Floats = np.load(path)
        return found

    return scores


BLENDS = {
    "`blend`": _semkin("blend"),
    "`blend` with `vectors=false`": _semkin("blend", vectors=False),
    "`blend` with all-MiniLM-L6-v2": _semkin("blend", model=peers.MINILM),
    "`blend` with the Wikipedia sample": _semkin("blend", corpus="wikipedia"),
}
CLASSICS = {f"`{measure}`": _semkin(measure) for measure in CLASSIC}
EMBEDDINGS = {
    "wordllama": _peer("wordllama", wordllama_scores),
    "all-MiniLM-L6-v2": _peer("onnxruntime", peers.minilm),
}
_tfidf = partial(_peer, "scikit-learn", peers.sklearn_tfidf)
_WORD_TFIDFS = {
    "scikit-learn TF-IDF, words": _tfidf(),
    "the same, less stop words": _tfidf(stop_words="english"),
}
_ASIDES = {*CLASSICS, *_WORD_TFIDFS} - {"`path`", "`lin`", "`zhou`"}


def _correlation(system: System, name: str, keep: Any = slice(None)) -> evaluation.Estimate:
    path, is_ranked = f"report/{name}", name in WORD_SETS and name != "mc30"
    figures = evaluation.correlations(system(path)[keep], _rated(path)[2][keep])
    found = figures["spearman" if is_ranked else "pearson"]
    assert found is not None, f"Every score on {name} is the same."
    return found


def _decisions(scores: Floats, threshold: float) -> list[evaluation.Estimate]:
    figures = evaluation.decisions(scores >= threshold, _rated(MSRP)[2])
    return [found for name in ("accuracy", "f1") if (found := figures[name])]


def _trained(system: System) -> list[evaluation.Estimate]:
    threshold = evaluation.best_threshold(system(MSRP_TRAIN), _rated(MSRP_TRAIN)[2])
    return _decisions(system(MSRP), threshold)


def row(label: str, cells: Iterable[object]) -> str:
    shown = (f"{c.value:.3f}" if isinstance(c, evaluation.Estimate) else str(c) for c in cells)
    return f"| {' | '.join([label, *shown])} |"


def header(columns: Sequence[str]) -> Iterator[str]:
    yield row("", columns)
    yield "|---" + "|---:" * len(columns) + "|"


def _rows(
    systems: dict[str, System], figures: Callable[[System], list[evaluation.Estimate]]
) -> Iterator[str]:
    for label, system in systems.items():
        line = row(label, found := figures(system))
        yield Aside(line) if label in _ASIDES else line
        if label == "`blend`":
            yield row("its 95% interval", (f"{f.low:.2f}–{f.high:.2f}" for f in found))


def words() -> Iterator[str]:
    systems = BLENDS | EMBEDDINGS | {"NLTK's Lin": _peer("nltk", peers.nltk_lin)} | CLASSICS
    yield from header(WORD_SETS)
    yield from _rows(systems, lambda system: [_correlation(system, name) for name in WORD_SETS])


def untuned() -> Iterator[str]:
    kept = {}
    for name in PARTLY_TUNED:
        tuned = set(map(frozenset, zip(*_rated(f"tune/{name}-third")[:2], strict=True)))
        reported = zip(*_rated(f"report/{name}")[:2], strict=True)
        kept[name] = np.array([frozenset(pair) not in tuned for pair in reported])
    yield from header([f"{name} ({keep.sum():,} pairs)" for name, keep in kept.items()])
    default, *others = _rows(BLENDS, lambda s: [_correlation(s, *item) for item in kept.items()])
    yield default
    yield from map(Aside, others)


def texts() -> Iterator[str]:
    systems = BLENDS | EMBEDDINGS | _WORD_TFIDFS
    systems["TF-IDF, 3 to 5 characters"] = _tfidf(analyzer="char_wb", ngram_range=(3, 5))
    systems |= {f"`{name}`": _semkin(name) for name in ("tfidf", "hct", "hct-document")} | CLASSICS
    yield from header([*TEXT_SETS, "MSRP accuracy", "MSRP F1"])
    yield from _rows(systems, lambda s: [*(_correlation(s, n) for n in TEXT_SETS), *_trained(s)])


def paper_sentences() -> Iterator[str]:
    yield from header(["Accuracy", "F1"])
    yield row("The paper", ["0.69", "0.80"])
    yield row("Always answering yes", _decisions(np.ones(len(_rated(MSRP)[2])), 0))
    systems = {
        "`hct`, as published": _semkin("hct"),
        "`hct` with `weight=0.05` and `leaves=true`": _semkin("hct", weight=0.05, leaves=True),
    }
    yield from _rows(systems, lambda system: _decisions(system(MSRP), PAPERS_THRESHOLD))


def paper_documents() -> Iterator[str]:
    yield from header(["Pearson"])
    yield row("The paper", ["0.55"])
    systems = {
        "`hct-document`: ancestors count": _semkin("hct-document"),
        "`weight=0`: no related concept counts": _semkin("hct-document", weight=0),
        "`descendants=true`: both count": _semkin("hct-document", descendants=True),
    }
    yield from _rows(systems, lambda system: [_correlation(system, "lee50")])


def corpus_measures() -> Iterator[str]:
    yield from header(["mc30, Pearson", "rg65, Spearman", "ws353-sim, Spearman"])
    yield row("The paper's `association`, on web snippets", ["0.787", "", ""])
    systems = {f"`{m.name}`": _semkin(m.name, corpus="wikipedia") for m in CORPUS_MEASURES}
    yield from _rows(systems, lambda system: [_correlation(system, n) for n in WORD_SETS[:3]])


def rewrite(*tables: Callable[[], Iterator[str]]) -> None:
    """Put each table between the comments that name it."""
    for table in tables:
        put_table(table.__name__, table())


if __name__ == "__main__":
    rewrite(words, untuned, texts, paper_sentences, paper_documents, corpus_measures)
