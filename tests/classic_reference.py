"""The classic measures as their papers define them, over plain sets and networkx."""

import math
from statistics import mean

import networkx as nx

TOP = "<top>"
NAMES = ("path", "wup", "lch", "li", "resnik", "lin", "jcn", "zhou", "wang", "simgic")


class Reference:
    def __init__(self, edges, ic="seco"):
        self.graph = graph = nx.DiGraph()
        for chain in edges.split():
            nx.add_path(graph, chain.split(">"))
        self.concepts = list(graph)
        self.depth = {TOP: 0}
        for concept in reversed(list(nx.topological_sort(graph))):
            self.depth[concept] = 1 + max((self.depth[p] for p in graph[concept]), default=0)
        self.ic = {TOP: 0} | {concept: getattr(self, f"_{ic}")(concept) for concept in graph}
        roots = [concept for concept in graph if not graph[concept]]
        if len(roots) > 1:
            graph.add_edges_from((root, TOP) for root in roots)

    def below(self, concept):
        return nx.ancestors(self.graph, concept) | {concept}

    def _seco(self, concept):
        return 1 - math.log(len(self.below(concept))) / math.log(max(2, len(self.concepts)))

    def _sanchez(self, concept):
        leaves = {c for c in self.concepts if not self.graph.pred[c]}
        share = len(leaves & self.below(concept)) / (1 + len(nx.descendants(self.graph, concept)))
        return -math.log((share + 1) / (len(leaves) + 1))

    def score(self, measure, x, y):
        up, down = (nx.single_source_shortest_path_length(self.graph, c) for c in (x, y))
        common, ic, deepest = up.keys() & down.keys(), self.ic, max(self.depth.values())
        route = min(up[c] + down[c] for c in common)
        shared = max(ic[c] for c in common)
        lowest = max(common, key=lambda c: (self.depth[c], -up[c] - down[c]))
        k, distance = max(1, self.depth[lowest]), ic[x] + ic[y] - 2 * shared
        if x == y and measure not in ("resnik", "lch"):
            return 1
        weights = [{c: 0.8**steps for c, steps in side.items() if c != TOP} for side in (up, down)]
        span = 2 * (deepest + (TOP in self.graph)) - 1
        return {
            "path": lambda: 1 / (1 + route),
            "wup": lambda: 2 * k / (up[lowest] + down[lowest] + 2 * k),
            "lch": lambda: max(0, -math.log((route + 1) / (2 * deepest))),
            "li": lambda: math.exp(-0.2 * route) * math.tanh(0.6 * k),
            "resnik": lambda: shared,
            "lin": lambda: 2 * shared / (ic[x] + ic[y]),
            "jcn": lambda: 1 / (1 + distance),
            "zhou": lambda: 1 - math.log(route + 1, span) / 2 - distance / max(ic.values()) / 4,
            "wang": lambda: (
                sum(side.get(c, 0) for side in weights for c in common)
                / sum(sum(side.values()) for side in weights)
            ),
            "simgic": lambda: sum(ic[c] for c in common) / sum(ic[c] for c in up | down),
        }[measure]()

    def combined(self, measure, combine, lefts, rights):
        rows = [[self.score(measure, x, y) for y in set(rights)] for x in set(lefts)]
        forwards, backwards = mean(map(max, rows)), mean(map(max, zip(*rows, strict=True)))
        return {
            "best-match": (forwards + backwards) / 2,
            "one-way": forwards,
            "max": max(map(max, rows)),
            "mean": mean(map(mean, rows)),
        }[combine]
