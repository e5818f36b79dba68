"""Other systems, each as a function from two lists of texts to one score a pair."""

import warnings
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from benchmarks.harness import nltk_data

MINILM = "Xenova/all-MiniLM-L6-v2"
_MINILM_TOKENS = 256


@cache
def nltk_wordnet() -> Any:
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class Reader(WordNetCorpusReader):  # type: ignore[misc]
        def map_wn(self, version: str = "") -> None:
            """Nothing here needs the multilingual data."""

    nltk.data.path.append(str(nltk_data()))
    with warnings.catch_warnings(action="ignore"):
        return Reader(str(nltk_data() / "corpora" / "wordnet"), None)


@cache
def nltk_counts() -> dict[str, dict[int, float]]:
    """NLTK's table of information content, from WordNet's own sense counts plus one.

    The tables that NLTK offers are a separate download.
    """
    counts: dict[str, dict[int, float]] = {"n": {0: 0.0}, "v": {0: 0.0}}
    tagged = {}
    for line in (nltk_data() / "corpora/wordnet/cntlist.rev").read_text().splitlines():
        tagged[line.split()[0]] = int(line.split()[-1])
    for part, table in counts.items():
        for synset in nltk_wordnet().all_synsets(part):
            count = 1 + sum(tagged.get(lemma.key(), 0) for lemma in synset.lemmas())
            table[0] += count
            for above in {s for path in synset.hypernym_paths() for s in path}:
                table[above.offset()] = table.get(above.offset(), 0) + count
    return counts


def nltk_best_senses(
    similarity: Callable[[Any, Any], float], lefts: Sequence[str], rights: Sequence[str]
) -> list[float]:
    """The best pair of nouns or of verbs, or 0 if there is none."""
    synsets = nltk_wordnet().synsets

    def best(a: str, b: str) -> float:
        senses = [(synsets(a, part), synsets(b, part)) for part in "nv"]
        return max((similarity(x, y) for xs, ys in senses for x in xs for y in ys), default=0.0)

    return [
        best(a.replace(" ", "_"), b.replace(" ", "_")) for a, b in zip(lefts, rights, strict=True)
    ]


def nltk_lin(lefts: Sequence[str], rights: Sequence[str]) -> list[float]:
    counts = nltk_counts()
    return nltk_best_senses(lambda x, y: x.lin_similarity(y, counts), lefts, rights)


def nltk_wup(lefts: Sequence[str], rights: Sequence[str]) -> list[float]:
    return nltk_best_senses(lambda x, y: x.wup_similarity(y), lefts, rights)


def sklearn_tfidf(lefts: Sequence[str], rights: Sequence[str], **form: Any) -> Any:
    """Fitted on the texts that it scores, as is usual."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    fitted = TfidfVectorizer(sublinear_tf=True, **form).fit(dict.fromkeys([*lefts, *rights]))
    return np.asarray(fitted.transform(lefts).multiply(fitted.transform(rights)).sum(1)).ravel()


@cache
def _minilm() -> tuple[Any, Any]:
    from huggingface_hub import hf_hub_download
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(MINILM, "tokenizer.json"))
    tokenizer.enable_truncation(_MINILM_TOKENS)
    tokenizer.enable_padding()
    return tokenizer, InferenceSession(hf_hub_download(MINILM, "onnx/model.onnx"))


def minilm_vectors(texts: Sequence[str]) -> Any:
    """Mean-pooled token vectors, of length 1."""
    tokenizer, model = _minilm()
    ordered, vectors = sorted(set(texts), key=lambda text: (len(text), text)), {}
    for start in range(0, len(ordered), 32):
        batch = ordered[start : start + 32]
        encoded = tokenizer.encode_batch(batch)
        ids, mask = (
            np.array([e.ids for e in encoded]),
            np.array([e.attention_mask for e in encoded]),
        )
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        pooled = (model.run(None, feed)[0] * mask[:, :, None]).sum(axis=1)
        vectors |= zip(batch, pooled / np.linalg.norm(pooled, axis=1, keepdims=True), strict=True)
    return np.array([vectors[text] for text in texts], np.float32)


def minilm(lefts: Sequence[str], rights: Sequence[str]) -> list[float]:
    return list(np.vecdot(*np.split(minilm_vectors([*lefts, *rights]), 2)).tolist())
