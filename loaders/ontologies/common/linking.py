"""The collected edges, between the live concepts that their ends mean."""

from semkin.engine.data.draft import Draft, is_portable, resolved
from semkin.loaders.ontologies.common.collector import Collector
from semkin.loaders.ontologies.common.naming import EQUIVALENT, grouped, reaches


def link(found: Collector, draft: Draft) -> None:
    live = {id: id for id in found.entries} | resolved(draft.aliases, found.entries)
    strays = 0
    for source, relation, target, place in found.edges:
        start, end = live.get(source), live.get(target)
        if source in found.retired or (relation == EQUIVALENT and start):
            continue
        if source == target and relation == "is_a":
            message = f"{source!r} is its own parent; the edge is skipped."
            found.note(place, message, "concepts that are their own parent")
        elif start and end:
            if start == end and source != target:
                continue  # The ends are equivalent, which says more.
            if relation == "is_a":
                draft.is_a.append((start, end))
            else:
                draft.relations.append((start, relation, end))
        elif relation != "is_a":
            strays += 1
        elif not start:
            message = f"the child {source!r} appears nowhere else; the edge is skipped."
            found.note(place, message, "missing children")
        else:
            fault = "is obsolete" if target in live else "appears nowhere else"
            outcome = "the edge is skipped"
            if target not in live and is_portable(target):
                draft.outside_parents.append((start, target))
                outcome = "the edge counts only beside an ontology that has that id"
            message = f"the parent {target!r} of {source!r} {fault}; {outcome}."
            found.note(place, message, "missing parents")
    if strays:
        found.note(None, f"{strays:,} other relations lead outside the file and are skipped.")
    ends = ((live.get(a), live.get(b)) for a, b in found.implied if a not in found.retired)
    if implied := _unstated({(a, b) for a, b in ends if a and b and a != b}, draft.is_a):
        draft.is_a += implied
        found.note(
            None, f"Is-a edges that follow from the definitions of classes: {len(implied):,}."
        )


def _unstated(
    implied: set[tuple[str, str]], stated: list[tuple[str, str]]
) -> list[tuple[str, str]]:
    """The implied edges that no route through other edges makes needless."""
    if not implied:
        return []
    edges = sorted(implied.difference(stated))
    parents, needed = grouped([*stated, *edges]), []
    for child, parent in edges:
        parents[child].remove(parent)
        if not reaches(parents, [child], {parent}):
            parents[child].append(parent)
            needed.append((child, parent))
    return needed
