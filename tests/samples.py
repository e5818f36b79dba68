"""Small ontologies for tests, written as "child > parent" edges."""

from hypothesis import strategies as st

from semkin.engine.data.build import build
from semkin.engine.data.draft import Concept, Draft, Name
from semkin.engine.data.ontology import Ontology
from semkin.engine.knowledge.ontologies import Knowledge
from semkin.engine.knowledge.resources import Resources
from semkin.engine.measures import measure_named

PAPER = "C2>C1 C3>C1 C4>C2 C5>C2 C6>C2 C7>C3 C8>C3 C9>C7 C10>C7"
"""The tree in Liu and Wang's worked example."""

THINGS = (
    "object>thing living>object organism>living agent>thing person>organism person>agent "
    "cook>person pilot>person dog>organism"
)
"""A hierarchy in which person has two parents."""


def draft_of(edges, names=None):
    """A bare name in `edges` is a concept with no parent. `names` gives some ids their names."""
    chains = [edge.split(">") for edge in edges.split()]
    ids = dict.fromkeys(id for chain in chains for id in chain)
    concepts = [Concept(id, [*map(Name, (names or {}).get(id, [id]))]) for id in ids]
    return Draft(concepts, [tuple(chain) for chain in chains if len(chain) == 2])


def load(kin, name, edges, names=None):
    ontology = build(draft_of(edges, names))
    return kin._session.publish(name, Ontology, lambda _: ontology, overwrite=True)


def knowledge_of(draft):
    ontology = build(draft)
    return Knowledge(lambda: ontology)


def scorer_of(knowledge, measure, **settings):
    """A scorer with no store behind it."""
    declared = measure_named(measure)
    return declared.scorer(Resources(knowledge), declared.resolve(settings))


@st.composite
def hierarchies(draw, most=12):
    """Edges over concepts c0, c1, ..., with any number of roots and parents, and no cycle."""
    edges = []
    for child in range(draw(st.integers(1, most))):
        parents = draw(st.sets(st.integers(0, child - 1), max_size=2)) if child else ()
        edges += [f"c{child}", *(f"c{child}>c{parent}" for parent in sorted(parents))]
    return " ".join(edges)
