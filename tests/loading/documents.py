"""One small ontology in each standard format."""

import json

OBO = r"""format-version: 1.2
import: http://127.0.0.1:9/other.obo

[Term]
id: X:1
name: part
alt_id: X:9

[Term]
id: X:2
name: wheel ! a comment
def: "It \"rolls\"." [PMID:1]
synonym: "roller" EXACT []
synonym: "car" BROAD []
is_a: X:1 {source="x"} ! part
relationship: part_of X:3 ! car

[Term]
id: X:3
name: car

[Term]
id: X:6
name: obsolete cart
is_obsolete: true

[Term]
id: X:7
is_obsolete: true
replaced_by: X:8

[Term]
id: X:8
is_obsolete: true
replaced_by: X:1

[Typedef]
id: part_of
name: part of
"""

PURL = "http://purl.obolibrary.org/obo/"
IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
PREFIXES = f"""@prefix : <http://example.org/> . @prefix obo: <{PURL}> . @prefix in: <{IN_OWL}> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
"""
TURTLE = f"""{PREFIXES}
:cars a owl:Ontology; owl:imports <http://127.0.0.1:9/other.obo> .
obo:X_1 a owl:Class; rdfs:label "part"; in:hasAlternativeId "X:9"; rdfs:subClassOf owl:Thing .
obo:X_2 a owl:Class; rdfs:label "wheel"@en; obo:IAO_0000115 'It "rolls".';
    in:hasExactSynonym "roller"; in:hasBroadSynonym "car";
    rdfs:subClassOf obo:X_1, [owl:onProperty obo:BFO_0000050; owl:someValuesFrom obo:X_3] .
obo:X_3 a owl:Class; rdfs:label "car" .
obo:X_6 a owl:Class; owl:deprecated true .
obo:X_7 a owl:Class; owl:deprecated true; obo:IAO_0100001 obo:X_8 .
obo:X_8 a owl:Class; owl:deprecated true; obo:IAO_0100001 "X:1" .
"""


def _node(number, label="", values=(), **meta):
    meta["basicPropertyValues"] = [{"pred": pred, "val": value} for pred, value in values]
    return {"id": f"{PURL}X_{number}", "lbl": label, "type": "CLASS", "meta": meta}


_SYNONYMS = [
    {"pred": "hasExactSynonym", "val": "roller"},
    {"pred": "hasBroadSynonym", "val": "car"},
]
_NODES = [
    _node(1, "part", [(IN_OWL + "hasAlternativeId", "X:9")]),
    _node(2, "wheel", definition={"val": 'It "rolls".'}, synonyms=_SYNONYMS),
    _node(3, "car"),
    _node(6, deprecated=True),
    _node(7, values=[(PURL + "IAO_0100001", PURL + "X_8")], deprecated=True),
    _node(8, values=[(PURL + "IAO_0100001", "X:1")], deprecated=True),
]
_EDGES = [
    {"sub": PURL + "X_2", "pred": "is_a", "obj": PURL + "X_1"},
    {"sub": PURL + "X_2", "pred": PURL + "BFO_0000050", "obj": PURL + "X_3"},
]
OBO_GRAPHS = json.dumps({"graphs": [{"nodes": _NODES, "edges": _EDGES}]}, indent=1)

_ASSERTIONS = "".join(
    f'<AnnotationAssertion><AnnotationProperty abbreviatedIRI="{verb}"/>'
    f"<IRI>X_{number}</IRI><Literal>{text}</Literal></AnnotationAssertion>\n"
    for number, verb, text in [
        (1, "rdfs:label", "part"),
        (1, "in:hasAlternativeId", "X:9"),
        (2, "rdfs:label", "wheel"),
        (2, "obo:IAO_0000115", 'It "rolls".'),
        (2, "in:hasExactSynonym", "roller"),
        (3, "rdfs:label", "car"),
        *((number, "owl:deprecated", "true") for number in (6, 7, 8)),
        (7, "obo:IAO_0100001", "X:8"),
        (8, "obo:IAO_0100001", "X:1"),
    ]
)
OWL_XML = f"""<Ontology xmlns="http://www.w3.org/2002/07/owl#" xml:base="{PURL}">
<Prefix name="obo" IRI="{PURL}"/><Prefix name="in" IRI="{IN_OWL}"/>
<Import>http://127.0.0.1:9/other.obo</Import>
{"".join(f'<Declaration><Class IRI="X_{number}"/></Declaration>' for number in (6, 7, 8))}
<SubClassOf><Class IRI="X_2"/><Class abbreviatedIRI="obo:X_1"/></SubClassOf>
<SubClassOf><Class IRI="X_2"/><ObjectSomeValuesFrom>
<ObjectProperty IRI="BFO_0000050"/><Class IRI="{PURL}X_3"/></ObjectSomeValuesFrom></SubClassOf>
{_ASSERTIONS}</Ontology>
"""

LMF = """<?xml version="1.0"?>
<!DOCTYPE LexicalResource SYSTEM "http://127.0.0.1:9/WN-LMF-1.1.dtd">
<LexicalResource><Lexicon id="w" language="en">
<LexicalEntry id="e1"><Lemma writtenForm="honker" partOfSpeech="n"/>
  <Sense id="s1" synset="goose"/></LexicalEntry>
<LexicalEntry id="e2"><Lemma writtenForm="goose" partOfSpeech="n"/><Form writtenForm="geese"/>
  <Sense id="s2" synset="goose"><Count>3</Count></Sense>
  <Sense id="s3" synset="fool"/></LexicalEntry>
<LexicalEntry id="e3"><Lemma writtenForm="bird" partOfSpeech="n"/>
  <Sense id="s4" synset="bird"><SenseRelation relType="antonym" target="s3"/></Sense></LexicalEntry>
<Synset id="goose" members="e2 e1" partOfSpeech="n" lexfile="noun.animal">
  <Definition>a web-footed bird</Definition><Example>the goose flew</Example></Synset>
<Synset id="fool" partOfSpeech="n"><SynsetRelation relType="mero_part" target="goose"/></Synset>
<Synset id="bird" partOfSpeech="n"><SynsetRelation relType="hyponym" target="goose"/></Synset>
</Lexicon></LexicalResource>
"""


def as_syntax(extension):
    import pyoxigraph as ox

    triples = (quad.triple for quad in ox.parse(TURTLE, ox.RdfFormat.TURTLE))
    return ox.serialize(triples, format=ox.RdfFormat.from_extension(extension)).decode()


CARS = {
    "a.obo": OBO,
    "a.json": OBO_GRAPHS,
    "a.owx": OWL_XML,
    "a.ttl": TURTLE,
    **{f"a.{extension}": as_syntax(extension) for extension in ("rdf", "nt", "jsonld")},
}
