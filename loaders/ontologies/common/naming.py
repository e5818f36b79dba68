"""Ids, names, lists and relation names, written the same way whichever format they came in."""

import json
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import TypeVar
from unicodedata import normalize
from urllib.parse import unquote

Member = TypeVar("Member")

EQUIVALENT = "equivalent_to"
HAS_SUBCLASS = "has_subclass"
"""Is-a, from parent to child."""

_OBO_IRI = re.compile(r"https?://purl\.obolibrary\.org/obo/([A-Za-z][A-Za-z0-9_]*?)_([^\W_]+)")
_HUMP = re.compile(r"(?<=[a-zà-öø-ÿ])(?=[A-ZÀ-ÖØ-Þ])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_KNOWN_RELATIONS = {
    "bfo_0000050": "part_of",
    "bfo_0000051": "has_part",
    "ro_0002202": "develops_from",
    "ro_0002211": "regulates",
    "is_part_of": "part_of",
    "partof": "part_of",
    **dict.fromkeys(("isa", "subclass_of", "sub_class_of", "subclassof", "kind_of"), "is_a"),
    **dict.fromkeys(("type_of", "child_of", "has_parent", "broader", "hypernym"), "is_a"),
    **dict.fromkeys(("rdfs_sub_class_of", "skos_broader", "biolink_subclass_of"), "is_a"),
    **dict.fromkeys(("narrower", "skos_narrower", "hyponym", "superclass_of"), HAS_SUBCLASS),
    **dict.fromkeys(("equivalent_class", "owl_equivalent_class", "eq_synonym"), EQUIVALENT),
    **dict.fromkeys(("same_as", "owl_same_as", "exact_match", "skos_exact_match"), EQUIVALENT),
}


def short_id(iri: str) -> str:
    """HP:0001250 for its OBO Foundry address. Any other id stays as it is."""
    match = _OBO_IRI.fullmatch(iri)
    return f"{match[1]}:{match[2]}" if match else iri


def local_name(iri: str) -> str:
    return unquote(re.split(r"[#/:]", iri.rstrip("#/"))[-1])


def namespace(iri: str) -> str:
    if (id := short_id(iri)) != iri:
        return id.partition(":")[0]
    return iri[: (max(iri.rfind("#"), iri.rfind("/")) + 1) or iri.rfind(":") + 1]


def tidy(name: str) -> str:
    """With single spaces, and each accent joined to its letter."""
    return normalize("NFC", " ".join(name.replace("\0", " ").split()))


def spaced(name: str) -> str:
    """Red Wine for RedWine and Red_Wine."""
    return " ".join(_HUMP.sub(" ", name).replace("_", " ").split())


@lru_cache(maxsize=1024)
def relation_name(text: str) -> str:
    """part_of for "part of", partOf and BFO:0000050."""
    name = "_".join(re.findall(r"[^\W_]+", spaced(text).lower())) or "related_to"
    return _KNOWN_RELATIONS.get(name, name)


@lru_cache(maxsize=1024)
def primary_language(tag: str) -> str:
    """en for en-GB."""
    return re.split(r"[-_]", tag.strip().lower())[0]


def folded(name: str) -> str:
    """What stays the same when a name is typed again in another case, spacing or form."""
    return " ".join(normalize("NFKC", name).casefold().split()).removesuffix(".")


def identity(name: str) -> str:
    """Like `folded`, but an acronym is not the word that it spells."""
    return name if len(name) <= 4 and name.isupper() else folded(name)


def items_in(cell: str, separators: str = "\n|;") -> list[str]:
    """The items of a cell that holds a list, as JSON or between separators."""
    if cell.startswith('["') and cell.endswith('"]'):
        try:
            return [item for item in json.loads(cell) if isinstance(item, str) and item.strip()]
        except (ValueError, RecursionError):
            pass
    items = next((cell.split(mark) for mark in separators if mark in cell), [cell])
    return [item.strip() for item in items if item.strip()]


def grouped(pairs: Iterable[tuple[str, Member]]) -> dict[str, list[Member]]:
    groups: dict[str, list[Member]] = {}
    for key, member in pairs:
        groups.setdefault(key, []).append(member)
    return groups


def reachable(starts: Iterable[str], onward: Mapping[str, list[str]]) -> Iterator[str]:
    """The starts and all that they lead to, each once, the nearest first."""
    waiting = list(dict.fromkeys(starts))
    seen = set(waiting)
    for id in waiting:
        yield id
        waiting += [other for other in dict.fromkeys(onward.get(id, ())) if other not in seen]
        seen.update(onward.get(id, ()))


def reaches(parents: Mapping[str, list[str]], starts: Iterable[str], goals: Container[str]) -> bool:
    """Whether one of the starts, or an ancestor of one, is a goal."""
    return any(id in goals for id in reachable(starts, parents))
