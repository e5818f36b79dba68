"""Information content (IC): how specific a concept is. It is finite, and never falls going down."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.tables import Floats, Ragged, owners_of
from semkin.engine.errors import InputError
from semkin.engine.knowledge.catalogue import items_of, stamp_of
from semkin.engine.knowledge.hierarchy import (
    Hierarchy,
    hierarchy_of,
    inherit_best,
    powers_of,
    totals_above,
    totals_below,
    totals_of_groups,
)
from semkin.engine.knowledge.opened import Opened
from semkin.engine.knowledge.resources import Resources
from semkin.engine.messages import Option
from semkin.engine.progress import track
from semkin.engine.text.content_words import content_words
from semkin.engine.text.tokens import STOP_WORD

_TEXTS_A_BATCH = 20_000
_PRIOR = 0.1
"""The share of probability that is spread evenly over all concepts, seen or not."""


class ByConcept(NamedTuple):
    values: Floats


def by_concept(owner: Opened[Any], recipe: str, make: Callable[[], Floats]) -> Floats:
    """One number for each row of the hierarchy, derived once."""
    return owner.derived(recipe, ByConcept, lambda: ByConcept(make())).values


def batches_of(texts: Iterable[str], stage: str) -> Iterator[list[str]]:
    stream = track(texts, stage)
    while batch := list(islice(stream, _TEXTS_A_BATCH)):
        yield batch


class InformationContent(NamedTuple):
    owner: Opened[Any]
    """The dataset that was counted. The table is kept with it, and goes when it does."""
    recipe: str
    values: Floats


def model_for(resources: Resources, model: str) -> str:
    return ("corpus" if resources.corpus else "seco") if model == "auto" else model


def information_content(resources: Resources, model: str) -> InformationContent:
    model = model_for(resources, model)
    owner: Opened[Any] = resources.ontology
    recipe = f"ic {model}"
    if model in ("corpus", "collection"):
        if (source := resources.corpus if model == "corpus" else resources.collection) is None:
            raise InputError(f"ic={model} needs a {model}. Name one with ", Option(model), ".")
        owner, recipe = source, f"{recipe} {stamp_of(resources.ontology)}"
    hierarchy = hierarchy_of(resources.ontology)

    def make() -> Floats:
        values = np.maximum(_MODELS[model](resources, hierarchy), 0.0)
        values[-1] = 0
        # Rounding must not leave a child a hair below its parent.
        return inherit_best(hierarchy.parents, hierarchy.order, values, 0.0)

    return InformationContent(owner, recipe, by_concept(owner, recipe, make))


def _inside(hierarchy: Hierarchy) -> Floats:
    """1 for each real concept of the hierarchy."""
    return np.append(~hierarchy.outside[:-1], False).astype(np.float64)


def _sizes(resources: Resources, hierarchy: Hierarchy) -> Floats:
    """Each concept's descendants, and itself."""
    return by_concept(
        resources.ontology, "sizes", lambda: totals_below(hierarchy, _inside(hierarchy)).clip(1)
    )


def _seco(resources: Resources, hierarchy: Hierarchy) -> Floats:
    """Seco, Veale and Hayes 2004: 1 - ln(descendants and self) / ln(concepts)."""
    sizes = _sizes(resources, hierarchy)
    content: Floats = 1 - np.log(sizes) / np.log(max(sizes.max(), 2))
    return content


def _sanchez(resources: Resources, hierarchy: Hierarchy) -> Floats:
    """Sánchez, Batet and Isern 2011: -ln((leaves / subsumers + 1) / (all leaves + 1))."""
    inside = _inside(hierarchy)
    is_leaf = np.bincount(hierarchy.parents.values, minlength=len(inside)) == 0
    leaves = totals_below(hierarchy, inside * is_leaf).clip(1)
    subsumers = totals_above(hierarchy, inside, powers_of(hierarchy, 1)).clip(1)
    content: Floats = np.log((leaves.max() + 1) / (leaves / subsumers + 1))
    return content


def _surprise(resources: Resources, hierarchy: Hierarchy, seen: Floats, lack: str) -> Floats:
    """Resnik's -ln p, from what was `seen` at or below each concept.

    Mixing in the hierarchy's own shape keeps unseen concepts finite, and apart from each other.
    """
    total = seen[~hierarchy.outside].max(initial=0)
    if not total:
        raise InputError(
            f"{lack}, so it gives no information content. Check the ontology, or use ",
            Option("ic", "seco"),
            ".",
        )
    sizes = _sizes(resources, hierarchy)
    content: Floats = -np.log((1 - _PRIOR) * seen / total + _PRIOR * sizes / sizes.max())
    # The top is certain, whatever rounding makes of it.
    return np.where(sizes == sizes.max(), 0, content)


def _sense_counts(resources: Resources, hierarchy: Hierarchy) -> Floats:
    names = resources.ontology.whole.names
    counts = np.bincount(owners_of(names.offsets), names.tagged, len(hierarchy.depth))
    seen = totals_below(hierarchy, counts.astype(np.float64))
    return _surprise(resources, hierarchy, seen, "The ontology has no sense counts")


def _corpus_counts(resources: Resources, hierarchy: Hierarchy) -> Floats:
    """Each mention counts once, shared among its senses by their weights."""
    assert resources.corpus is not None
    counts = np.zeros(len(hierarchy.depth))
    for snippets in batches_of(resources.corpus.whole.snippets, "Counting concepts"):
        # The full stop keeps a snippet from being read as an id.
        found = resources.ontology.matcher.read([f"{text} ." for text in snippets]).mentions
        mentions = owners_of(found.senses)
        shares = found.weights / np.bincount(mentions, found.weights)[mentions]
        shares[found.flags[mentions] & STOP_WORD > 0] = 0
        counts += np.bincount(found.concepts, shares, len(counts))
    seen = totals_below(hierarchy, counts)
    return _surprise(resources, hierarchy, seen, "The corpus names no concept of this ontology")


def _annotations(resources: Resources, hierarchy: Hierarchy) -> Floats:
    """Each item counts once for a concept, however many of its own concepts are below that one."""
    assert resources.collection is not None
    seen, size = np.zeros(len(hierarchy.depth)), len(hierarchy.depth)
    for inputs in items_of(resources.collection, resources.ontology).batches("Counting concepts"):
        items, commonest = content_words(resources.ontology.matcher.read(inputs)).stated()
        groups = Ragged.from_pairs(
            *np.divmod(np.unique(items * size + commonest), size), len(inputs)
        )
        seen += totals_of_groups(hierarchy, groups, np.ones(len(inputs)))
    return _surprise(resources, hierarchy, seen, "The collection names no concept of this ontology")


_MODELS = {
    "seco": _seco,
    "sanchez": _sanchez,
    "counts": _sense_counts,
    "corpus": _corpus_counts,
    "collection": _annotations,
}
MODELS = ("auto", *_MODELS)
