"""`python -m tuning.alignment` fits the weights by which `align` judges a pair.

It needs no reference alignment. Each ontology is made into two that differ as independent ones do,
in their concepts, names and edges, and a concept's right partner is then the one with its id.
"""

import random
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from benchmarks.harness import data, wordnet_store
from semkin.api.aligning import resources_for
from semkin.api.session import Session, open_store
from semkin.engine.arrays.tables import Bools, Floats
from semkin.engine.data.build import build
from semkin.engine.data.draft import Concept, Draft, Name
from semkin.engine.data.ontology import Ontology
from semkin.engine.knowledge.ontologies import Knowledge
from semkin.engine.matching.alignment.pairing import ROUNDS, SIGNS, WEIGHTS, Pairing
from semkin.engine.matching.confidence import chance
from semkin.loaders.ontologies.common.options import OntologyOptions
from semkin.loaders.ontologies.reader import read_ontology

BRANCHES = (
    ("hp.obo.gz", "HP:0033127", 0.7),
    ("hp.obo.gz", "HP:0000152", 0.6),
    ("go.obo.gz", "GO:0005575", 0.6),
    ("go.obo.gz", "GO:0032502", 0.7),
    ("pato-simple.obo", None, 0.7),
    ("UAT.rdf", None, 0.8),
    ("hp.obo.gz", "HP:0000707", 0.3),
)
"""A file, the branch to use, and the share of its concepts that each copy keeps."""
UNRELATED = ((1, 3), (2, 5))
"""Places in that list of branches that have no concept in common."""
SMALL_BRANCHES, SMALL = 40, range(15, 60)
"""Of each file. In a small ontology, a wrong pair has few rivals and no precedents."""
MOST_CONCEPTS = 2200
SURE = 0.9
RENAMED, SYNONYM_KEPT = 0.6, 0.3
QUALIFIED = 0.06
"""The share of labels that gain or lose a word which the parent's label has."""
MOVED, CUT = 0.25, 0.1
HOMONYMS, LOOSE_SYNONYMS = 0.02, 0.04


class Trial(NamedTuple):
    name: str
    pairing: Pairing
    is_right: Bools
    shared: int


_draft = cache(Ontology.draft)


def _qualified(name: Name, parent: Name, rng: random.Random) -> Name:
    words, word = name.text.lower().split(), rng.choice(parent.text.lower().split())
    if word not in words:
        return Name(f"{name.text} {word}")
    return Name(" ".join(own for own in words if own != word) or word) if len(words) > 2 else name


def copies(ontology: Ontology, root: str | None, share: float, seed: int) -> list[Ontology]:
    whole, rng = _draft(ontology), random.Random(seed)
    first = list(ontology.ids).index(root) if root else 0
    end = ontology.tree.last[first] + 1 if root else len(ontology)
    concepts = whole.concepts[first:end][:MOST_CONCEPTS]
    by_id = {concept.id: concept for concept in concepts}
    parents: dict[str, list[str]] = {id: [] for id in by_id}
    children: dict[str, list[str]] = {id: [] for id in by_id}
    for child, parent in whole.is_a + [(a, b) for a, n, b in whole.relations if n == "part_of"]:
        if child in by_id and parent in by_id:
            parents[child].append(parent)
            children[parent].append(child)
    kept = [{id for id in by_id if rng.random() < share or id == root} for _ in range(2)]
    drafts = Draft(), Draft()
    for concept in concepts:
        label, *synonyms = concept.names
        rng.shuffle(synonyms)
        names = [[label], [synonyms.pop() if synonyms and rng.random() < RENAMED else label]]
        rng.shuffle(names)
        for draft, own, ids in zip(drafts, names, kept, strict=True):
            own += [
                name for name in concept.names if name != own[0] and rng.random() < SYNONYM_KEPT / 2
            ]
            if parents[concept.id] and rng.random() < QUALIFIED:
                own[0] = _qualified(own[0], by_id[rng.choice(parents[concept.id])].names[0], rng)
            relatives = parents[concept.id] + children[concept.id]
            if relatives and rng.random() < LOOSE_SYNONYMS:
                own.append(by_id[rng.choice(relatives)].names[0])
            if rng.random() < HOMONYMS and (other := rng.choice(concepts)).id not in ids:
                own = other.names[:1]
            if concept.id in ids:
                draft.concepts.append(Concept(concept.id, own))

    def placed(parent: str, ids: set[str]) -> str | None:
        """Where a child goes: perhaps nowhere, or to its parent's parent or sibling."""
        if rng.random() < CUT:
            return None
        if parents[parent] and rng.random() < MOVED:
            parent = rng.choice(parents[parent])
            parent = rng.choice([parent, rng.choice(children[parent])])
        for _ in range(20):
            if parent not in ids and parents[parent]:
                parent = rng.choice(parents[parent])
        return parent if parent in ids else None

    for draft, ids in zip(drafts, kept, strict=True):
        edges = [(c.id, placed(parent, ids)) for c in draft.concepts for parent in parents[c.id]]
        draft.is_a = [(child, parent) for child, parent in edges if parent and parent != child]
    return [build(draft) for draft in drafts]


def trials() -> Iterator[Trial]:
    session = Session(open_store(wordnet_store()))
    files = dict.fromkeys(file for file, _, _ in BRANCHES)
    read = {f: build(read_ontology([data(f"ontologies/{f}")], OntologyOptions())) for f in files}
    made = {
        f"{file} {root or ''}": copies(read[file], root, share, seed)
        for seed, (file, root, share) in enumerate(BRANCHES)
    }
    firsts = [a for a, _ in made.values()]
    made |= {f"unrelated {a} and {b}": [firsts[a], firsts[b]] for a, b in UNRELATED}
    named = list(made.items())
    for file, whole in read.items():
        sizes = (whole.tree.last - np.arange(len(whole))).tolist()
        roots = [id for id, size in zip(whole.ids, sizes, strict=True) if size in SMALL]
        chosen = random.Random(0).sample(roots, min(len(roots), SMALL_BRANCHES))
        for at, id in enumerate(chosen):
            named.append((f"{file} small", copies(whole, id, (0.4, 0.7)[at % 2], at)))
    for name, (a, b) in named:
        pairing = Pairing(*(resources_for(session, Knowledge(lambda o=o: o)) for o in (a, b)))
        ids = np.array(list(a.ids))[pairing.lefts], np.array(list(b.ids))[pairing.rights]
        yield Trial(name, pairing, ids[0] == ids[1], len(set(a.ids) & set(b.ids)))


def fit(trials: list[Trial]) -> Floats:
    from sklearn.linear_model import LogisticRegression

    beliefs, weights = [trial.pairing.anchored for trial in trials], []
    outcomes = np.concatenate([trial.is_right for trial in trials])
    for _ in range(ROUNDS):
        signs = [trial.pairing.signs(own) for trial, own in zip(trials, beliefs, strict=True)]
        model = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
        weights.append(model.fit(np.vstack(signs), outcomes).coef_[0].round(2))
        beliefs = [chance(own @ weights[-1]) for own in signs]
    return np.array(weights)


def figures(trials: list[Trial], weights: Floats) -> str:
    outcomes = []
    for _, pairing, _, _ in trials:
        here, there = pairing.source.ontology.ids, pairing.target.ontology.ids
        found = pairing.chosen(0.5, weights)
        outcomes += [(here[own.left] == there[own.right], own.confidence >= SURE) for own in found]
    if not (shared := sum(trial.shared for trial in trials)):
        return f"{len(outcomes)} pairs, where none is right"
    right, is_sure = np.array(outcomes).T
    anchors = np.concatenate([trial.is_right[trial.pairing.anchored > 0] for trial in trials])
    return (
        f"precision {right.mean():.3f}, recall {right.sum() / shared:.3f}, "
        f"F1 {2 * right.sum() / (len(right) + shared):.3f} (equal names alone "
        f"{2 * anchors.sum() / (len(anchors) + shared):.3f}); "
        f"{right[is_sure].mean():.3f} right of the {is_sure.mean():.0%} that are sure"
    )


def tune(every: list[Trial]) -> None:
    print("Each with weights that were fitted on the others:")
    for name in dict.fromkeys(trial.name for trial in every):
        weights = fit([trial for trial in every if trial.name != name])
        print(f"{name:24}", figures([trial for trial in every if trial.name == name], weights))
    rows = zip(SIGNS, *fit(every).tolist(), strict=True)
    WEIGHTS.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))


if __name__ == "__main__":
    tune(list(trials()))
