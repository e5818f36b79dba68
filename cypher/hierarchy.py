"""A hierarchy that already lives in a Neo4j database, as an ontology. It is only read."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import Any, Literal

from semkin.cypher.connection import Connection
from semkin.cypher.files import query
from semkin.engine.data.draft import Concept, Draft, Name
from semkin.engine.errors import InputError, offer
from semkin.engine.progress import report

Direction = Literal["up", "down"]

_USUAL = {
    "id": ("id", "conceptid", "identifier", "code", "curie", "uri", "iri", "uuid", "key"),
    "label": ("label", "name", "preflabel", "rdfslabel", "skospreflabel", "title", "term"),
    "synonyms": ("synonyms", "synonym", "altlabels", "altlabel", "skosaltlabel", "aliases"),
    "definition": ("definition", "skosdefinition", "description", "comment", "rdfscomment"),
}
_UPWARDS = re.compile(
    r"(is)?(sub|child|part|kind|type|instance|member).*of|isan?|sco|.*broader.*|hasparent"
    r"|belongsto|reportsto"
)
_DOWNWARDS = re.compile(r"(is)?(super|parent).*of|.*narrower.*|has(sub|child|part).*|contains")


def read_hierarchy(
    url: str,
    label: str,
    relationship: str,
    *,
    id: str | None = None,
    name: str | None = None,
    synonyms: str | None = None,
    definition: str | None = None,
    direction: Direction | None = None,
    language: str = "en",
) -> Draft:
    """Read the nodes of one label, and the edges of one type between them.

    `id`, `name`, `synonyms` and `definition` name properties, and default to the usual names.
    `direction` is "up" if edges lead from child to parent, and "down" if they lead the other way.
    """
    if direction not in (None, "up", "down"):
        raise InputError(f"--direction must be up or down, not {direction!r}.")
    report("Reading the hierarchy from Neo4j")
    with closing(Connection(url)) as connection:
        [[labels, types]] = connection.read(query("hierarchy/schema"))
        label = _existing(label, labels, "node label", connection)
        relationship = _existing(relationship, types, "relationship type", connection)
        keys = [key for [key] in connection.read(query("hierarchy/keys"), label=label)]
        given = {"id": id, "label": name, "synonyms": synonyms, "definition": definition}
        chosen = _choose_properties(given, keys, label)
        rows = connection.read(
            query("hierarchy/nodes"), label=label, type=relationship, properties=chosen
        )
    draft = Draft(language=language)
    ids = _add_concepts(draft, rows, is_id_stated=chosen[0] is not None)
    edges = [
        (ids[node], ids[end]) for node, _, ends in rows for end in ends if {node, end} <= ids.keys()
    ]
    if not edges:
        raise InputError(
            f"No {relationship} relationship joins two {label} nodes. "
            "Check --node-label and --relationship."
        )
    if (direction or _direction_of(relationship, edges)) == "down":
        edges = [(child, parent) for parent, child in edges]
    draft.is_a = edges
    return draft


def _existing(wanted: str, choices: list[str], what: str, connection: Connection) -> str:
    """The choice that the user means, who may have typed it in another case or after a colon."""
    alike = [choice for choice in choices if choice.lower() == wanted.lstrip(":").lower()]
    if wanted in choices or len(alike) == 1:
        return wanted if wanted in choices else alike[0]
    raise InputError(f"{connection.url} has no {what} {wanted!r}. {offer(wanted, sorted(choices))}")


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _choose_properties(
    given: dict[str, str | None], keys: list[str], label: str
) -> list[str | None]:
    by_plain_name = {_plain(key): key for key in keys}
    chosen = []
    for role, key in given.items():
        if key is not None and key not in keys:
            raise InputError(f"No {label} node has the property {key!r}. {offer(key, keys)}")
        # Such as "name" or, on Category nodes, "categoryName".
        usual = (prefix + word for word in _USUAL[role] for prefix in ("", _plain(label)))
        chosen.append(key or next(filter(None, map(by_plain_name.get, usual)), None))
    if chosen[:2] == [None, None]:
        raise InputError(
            f"Cannot tell which property names a {label} node. Give it with --label. "
            + offer("name", keys)
        )
    return chosen


def _texts(value: Any) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [text for one in values if one is not None and (text := str(one).strip())]


def _add_concepts(
    draft: Draft, rows: Iterable[Sequence[Any]], is_id_stated: bool
) -> dict[str, str]:
    """Add a concept for each node that has an id or a name, and return the ids by node."""
    found = {node: list(map(_texts, values)) for node, values, _ in rows}
    ids = {node: (id_ + names)[0] for node, (id_, names, _, _) in found.items() if id_ + names}
    if len(ids) < len(found):
        draft.notes.append(f"Skipped {len(found) - len(ids):,} node(s) with no id and no name.")
    uses = Counter(ids.values())
    if shared := sorted(text for text, count in uses.items() if count > 1):
        if is_id_stated:
            raise InputError(
                f"{uses[shared[0]]} nodes have the id {shared[0]!r}. "
                "Name a property that tells them apart with --id."
            )
        # Two nodes called "Other" are two concepts.
        ids = {node: f"{text} [{node}]" if uses[text] > 1 else text for node, text in ids.items()}
        draft.notes.append(
            f"{len(shared):,} name(s), such as {shared[0]!r}, belong to several nodes, so their "
            "ids end in Neo4j's element id."
        )
    for node, concept_id in ids.items():
        _, names, synonyms, definitions = found[node]
        if len(synonyms) == 1:
            synonyms = _texts(re.split(r"[|;]", synonyms[0]))
        texts = dict.fromkeys((names or [concept_id]) + synonyms)
        draft.concepts.append(Concept(concept_id, list(map(Name, texts)), " ".join(definitions)))
    return ids


def _direction_of(relationship: str, edges: list[tuple[str, str]]) -> Direction:
    """By the type's name, or else by shape: a hierarchy has far more leaves than roots."""
    if _UPWARDS.fullmatch(_plain(relationship)):
        return "up"
    if _DOWNWARDS.fullmatch(_plain(relationship)):
        return "down"
    sources, targets = map(set, zip(*edges, strict=True))
    starts, ends = len(sources - targets), len(targets - sources)
    if max(starts, ends) < 2 * min(starts, ends) or starts == ends:
        raise InputError(
            f"Cannot tell whether {relationship} leads from child to parent or from parent to "
            "child. Give --direction up for the first, or --direction down."
        )
    return "up" if starts > ends else "down"
