"""Ids, names, lists and relation names, written the same way whichever format they came in."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar
from unicodedata import normalize
from urllib.parse import unquote

Member = TypeVar("Member")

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
}


def short_id(iri: str) -> str:
    """HP:0001250 for its OBO Foundry address. Any other id stays as it is."""
    match = _OBO_IRI.fullmatch(iri)
    return f"{match[1]}:{match[2]}" if match else iri


def local_name(iri: str) -> str:
    return unquote(re.split(r"[#/:]", iri.rstrip("#/"))[-1])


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
