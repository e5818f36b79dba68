"""Pairs of concepts as SSSOM/TSV, the Simple Standard for Sharing Ontological Mappings.

Every id must be a CURIE whose prefix the file declares, so ids that have none are given one.
"""

import json
import re
import uuid
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote

from semkin.loaders.files import Source
from semkin.loaders.ontologies.rdf.triples import OWL, RDF, RDFS, SEMKIN, SKOS
from semkin.loaders.ontologies.rdf.vocabulary import OBO
from semkin.loaders.output import create_bytes
from semkin.loaders.tables.cells import Column
from semkin.loaders.tables.writer import WRITERS

_COLUMNS = [
    *map(Column, ("subject_id", "subject_label", "predicate_id", "object_id", "object_label")),
    Column("mapping_justification"),
    Column("confidence", float),
    Column("similarity_score", float),
    Column("comment"),
]
_USED = {"skos": SKOS, "semapv": "https://w3id.org/semapv/vocab/"}
_BUILT_IN = _USED | {
    "owl": OWL,
    "rdf": RDF,
    "rdfs": RDFS,
    "sssom": "https://w3id.org/sssom/",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "linkml": "https://w3id.org/linkml/",
}
"""The standard fixes what these prefixes mean."""
_IRI = re.compile(r"((?:\w+://|urn:).*[#/:])([^#/:]+[#/]*)|(\w+://)(.+)", re.S)
_OBO_ID = re.compile(r"([A-Za-z][A-Za-z0-9_]*):([A-Z]*\d+)", re.ASCII)
_IRI_MARKS = "/:#?=&%@!$'()*+,;"


def is_sssom(path: Source) -> bool:
    return ".sssom.tsv" in "".join(Path("_" + Path(path).name.lower()).suffixes[-3:])


def write_sssom(path: Source, source: str, target: str, pairs: Sequence[Sequence[Any]]) -> None:
    """A pair is the source's id and label, the target's, a score, a confidence and a reason."""
    prefixes, names = _Prefixes(), [Path(own).name.split(".")[0] for own in (source, target)]
    if names[0] == names[1]:
        names[1] += "_2"
    rows = [
        [
            *(prefixes.curie(subject, names[0]), _line(label), "skos:exactMatch"),
            *(prefixes.curie(other, names[1]), _line(other_label)),
            "semapv:LexicalMatching" if score == 1 else "semapv:CompositeMatching",
            *(confidence, score, _line(why)),
        ]
        for subject, label, other, other_label, score, confidence, why in pairs
    ]
    facts = {
        "mapping_set_id": uuid.uuid5(uuid.NAMESPACE_URL, repr([names, rows])).urn,
        "mapping_set_title": f"{names[0]} aligned to {names[1]}",
        "license": "https://w3id.org/sssom/license/unspecified",
        "mapping_tool": "Semkin",
    }
    # JSON's strings are YAML's too, and keep a prefix such as NO from being read as a truth value.
    lines = [
        "curie_map:",
        *(f"  {json.dumps(p)}: {json.dumps(start)}" for start, p in prefixes.declared.items()),
        *(f"{key}: {json.dumps(value)}" for key, value in facts.items()),
    ]
    with create_bytes(path) as file:
        file.write("".join(f"#{line}\n" for line in lines).encode())
        WRITERS[".tsv"](file, _COLUMNS, rows)


def _line(text: str) -> str:
    return " ".join(text.split())


class _Prefixes:
    def __init__(self) -> None:
        self.declared = {start: prefix for prefix, start in _USED.items()}
        """By the start of an IRI."""
        self._taken, self._numbers = set(_BUILT_IN), count(2)

    def curie(self, id: str, ontology: str) -> str:
        if iri := _IRI.fullmatch(id):
            start, local = (quote(part, _IRI_MARKS) for part in iri.groups() if part)
            return f"{self._prefix(ontology, start)}:{local}"
        if obo := _OBO_ID.fullmatch(id):
            return f"{self._prefix(obo[1], f'{OBO}{obo[1]}_')}:{obo[2]}"
        # Two ontologies may both have a concept 1, so each has a space of its own.
        return f"{self._prefix(ontology, f'{SEMKIN}{quote(ontology)}:')}:{quote(id, '')}"

    def _prefix(self, wanted: str, start: str) -> str:
        if start not in self.declared:
            prefix = stem = re.sub(r"^(?![A-Za-z])", "x", re.sub(r"[^A-Za-z0-9_]+", "_", wanted))
            while prefix in self._taken:
                prefix = f"{stem}{next(self._numbers)}"
            self._taken.add(prefix)
            fixed = (own for own, meant in _BUILT_IN.items() if meant == start)
            self.declared[start] = next(fixed, prefix)
        return self.declared[start]
