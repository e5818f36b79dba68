"""The facade's way to draw an explanation."""

from collections.abc import Sequence
from dataclasses import dataclass

from semkin.api.comparing import Comparing
from semkin.api.session import restarting
from semkin.engine.data.inputs import ConceptRef
from semkin.engine.errors import NotFoundError
from semkin.engine.knowledge.subgraph import edges_along


@dataclass(frozen=True)
class Edge:
    source: str
    relation: str
    """An edge's own name, such as "is_a" or "part_of", or "related" where there is no edge."""
    target: str


@dataclass(frozen=True)
class Subgraph:
    concepts: list[ConceptRef]
    edges: list[Edge]


class Graphs(Comparing):
    @restarting
    def subgraph(
        self, /, routes: Sequence[Sequence[str]], ontology: str | Sequence[str] | None = None
    ) -> Subgraph:
        """The concepts and edges along routes of ids, such as the `via` of each match.

        Where a route goes from a concept to an ancestor, the concepts between are filled in.
        """
        knowledge = self._knowledge(self._ontologies(ontology))
        ids = knowledge.whole.ids
        # Backwards, so that the first of several ontologies wins an id that they share.
        numbers = knowledge.once("ids", lambda: {id: n for n, id in [*enumerate(ids)][::-1]})
        try:
            numbered = [[numbers[id] for id in route] for route in routes]
        except KeyError as error:
            raise NotFoundError(f"No concept has the id {error.args[0][:80]!r}.") from None
        links = edges_along(knowledge.whole, numbered)
        used = [*(n for route in numbered for n in route), *(link.target for link in links)]
        return Subgraph(
            [knowledge.ref(number) for number in dict.fromkeys(used)],
            [Edge(ids[source], relation, ids[target]) for source, relation, target in links],
        )
