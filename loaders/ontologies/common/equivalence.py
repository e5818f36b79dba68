"""Several ids that mean one concept. One stays its id, and the others become aliases."""

from collections.abc import Container

from semkin.loaders.ontologies.common.collector import Collector, Place
from semkin.loaders.ontologies.common.naming import EQUIVALENT, grouped, identity, reaches


def join_equivalents(found: Collector, kept: Container[str]) -> None:
    """The id that stays is one of `kept`, or else the one that the hierarchy says most about."""
    pairs = [(a, b) for a, relation, b, _ in found.edges if relation == EQUIVALENT]
    if not pairs:
        return
    import networkx as nx

    entries, aliases = found.entries, found.aliases
    pairs += [(end, aliases[end]) for pair in pairs for end in pair if end in aliases]
    children = {edge[0] for edge in found.edges if edge[1] == "is_a"}
    parents = {edge[2] for edge in found.edges if edge[1] == "is_a"}

    def rank(id: str) -> tuple[bool | str, ...]:
        return id not in kept, id not in children, id not in parents, not entries[id].names, id

    joined = []
    for ids in nx.connected_components(nx.Graph(pairs)):
        if live := sorted(ids & entries.keys(), key=rank):
            main, *others = live
            for id in others:
                entries[main].absorb(entries.pop(id))
            joined += [(id, main) for id in others]
            aliases.update(dict.fromkeys(sorted(ids - {main}), main))
    if joined:
        example = "{!r} to {!r}".format(*min(joined))
        found.note(None, f"Concepts joined to others: {len(joined):,}, such as {example}.")


def namesakes(found: Collector) -> tuple[list[list[str]], list[list[str]]]:
    """Groups of ids that share a label: those that can be one concept, and those that cannot.

    A concept can be one with its parent, but not with an ancestor that has another name between.
    """
    labelled = ((identity(e.names[0].text), id) for id, e in found.entries.items() if e.names)
    parents = grouped((a, b) for a, relation, b, _ in found.edges if relation == "is_a")
    apart: list[list[str]] = []
    nested: list[list[str]] = []
    for ids in grouped(pair for pair in labelled if pair[1] not in found.retired).values():
        if len(ids) > 1:
            above = {parent for id in ids for parent in parents.get(id, ())}.difference(ids)
            (nested if reaches(parents, above, set(ids)) else apart).append(ids)
    return apart, nested


def join_namesakes(found: Collector) -> None:
    apart, nested = namesakes(found)
    found.edges += [(ids[0], EQUIVALENT, id, Place("")) for ids in apart for id in ids[1:]]
    for ids in nested:
        label = found.entries[ids[0]].names[0].text
        message = f"One {label!r} lies under another, so they stay distinct."
        found.note(None, message, "names that lie under themselves")
