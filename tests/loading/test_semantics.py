"""What the specifications say of equivalence, qualifiers, SKOS's relatives and linked wordnets."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semkin.engine.data.draft import Irregular, Name
from semkin.engine.errors import InputError
from tests.loading.documents import PREFIXES, PURL

E = "http://example.org/"
MORE_PREFIXES = f"""{PREFIXES} @prefix iso: <http://purl.org/iso25964/skos-thes#> .
@prefix xkos: <http://rdf-vocabulary.ddialliance.org/xkos#> . @prefix far: <http://far.example/> .
@prefix gvp: <http://vocab.getty.edu/ontology#> .
"""
NAMES = {"A:1": "seat", "A:2": "sofa", "A:3": "stool", "B:1": "couch", "B:2": "futon", "B:3": "bed"}
IS_A = [("A:2", "A:1"), ("A:3", "A:1"), ("B:2", "B:1"), ("B:1", "B:3")]


def obo(*terms, header=""):
    """Each term is its id, then its clauses, between semicolons."""
    return header + "".join("\n[Term]\nid: " + term.replace("; ", "\n") + "\n" for term in terms)


def iri(id):
    return PURL + id.replace(":", "_")


def owl_xml(axioms):
    return f'<Ontology xmlns="http://www.w3.org/2002/07/owl#" xml:base="{E}">{axioms}</Ontology>'


def classes(*iris):
    return "".join(f'<Class IRI="{one}"/>' for one in iris)


def graphs(**graph):
    nodes = [{"id": iri(id), "lbl": name, "type": "CLASS"} for id, name in NAMES.items()]
    return json.dumps({"graphs": [{"nodes": nodes, **graph}]})


SEATS = {
    "a.obo": obo(
        *(f"{id}; name: {name}" for id, name in NAMES.items()),
        *(f"{child}; is_a: {parent}" for child, parent in IS_A),
        "B:1; equivalent_to: A:2 ! sofa; equivalent_to: C:9",
    ),
    "a.ttl": PREFIXES
    + "".join(f'<{iri(id)}> a owl:Class; rdfs:label "{name}" .' for id, name in NAMES.items())
    + "".join(f"<{iri(a)}> rdfs:subClassOf <{iri(b)}> ." for a, b in IS_A)
    + "obo:B_1 owl:equivalentClass obo:A_2, obo:C_9 .",
    "a.owx": owl_xml(
        "".join(
            '<AnnotationAssertion><AnnotationProperty abbreviatedIRI="rdfs:label"/>'
            f"<IRI>{iri(id)}</IRI><Literal>{name}</Literal></AnnotationAssertion>"
            for id, name in NAMES.items()
        )
        + "".join(f"<SubClassOf>{classes(*map(iri, edge))}</SubClassOf>" for edge in IS_A)
        + f"<EquivalentClasses>{classes(*map(iri, ['C:9', 'B:1', 'A:2']))}</EquivalentClasses>"
    ),
    "a.json": graphs(
        edges=[{"sub": iri(a), "pred": "is_a", "obj": iri(b)} for a, b in IS_A],
        equivalentNodesSets=[{"nodeIds": list(map(iri, ["C:9", "B:1", "A:2"]))}],
    ),
    "a.csv": "id,name,parent,same as\n"
    + "".join(
        f"{id},{name},{dict(IS_A).get(id, '')},{'A:2|C:9' * (id == 'B:1')}\n"
        for id, name in NAMES.items()
    ),
}


@pytest.mark.parametrize("name", SEATS)
def test_equivalent_classes_are_one_concept(load, name):
    loaded = load(name, SEATS[name])
    assert loaded.names["B:1"] == ["couch", "sofa"]
    assert loaded.edges == {"B:1>A:1", "B:1>B:3", "B:2>B:1", "A:3>A:1"}
    assert {"A:2": "B:1", "C:9": "B:1"}.items() <= loaded.draft.aliases.items()
    assert "joined to others" in loaded.notes


def test_any_equivalent_id_or_name_scores_in_both_stores(kin, write):
    kin.load_ontology(write("a.obo", SEATS["a.obo"]), name="seats")
    scores = kin.score(
        ["A:2", "C:9", "sofa", "futon"], ["B:1", "A:2", "couch", "stool"], "path", ontology="seats"
    )
    assert scores.tolist() == [1, 1, 1, 1 / 4]


@given(st.permutations(["X:1; equivalent_to: X:2", "X:3; equivalent_to: X:2", "X:2; is_a: X:1"]))
def test_a_chain_of_equivalents_in_any_order(read, tmp_path_factory, terms):
    path = tmp_path_factory.getbasetemp() / "chain.obo"
    path.write_text(obo(*terms, "X:4; is_a: X:3"))
    loaded = read(path)
    assert (loaded.edges, loaded.draft.aliases) == ({"X:4>X:2"}, {"X:1": "X:2", "X:3": "X:2"})


@pytest.mark.parametrize(
    ("qualifiers", "holds"),
    [
        ('{source="a, cardinality=0 ! }"}', True),
        ('{gci_relation="part_of", gci_filler="X:9"}', False),
        ("{gci_filler=X:9,gci_relation=part_of}", False),
        ('{cardinality="0"}', False),
        ('{cardinality="2"}', True),
        ('{maxCardinality="2"}', False),
        ('{minCardinality="1", maxCardinality="2"}', True),
        ('{all_only="true"}', False),
        ('{all_only="true", all_some="true"}', True),
    ],
)
def test_obo_qualifiers(load, qualifiers, holds):
    loaded = load("a.obo", obo("X:1", f"X:2; relationship: has_part X:1 {qualifiers} ! why"))
    assert loaded.draft.relations == [("X:2", "has_part", "X:1")] * holds
    assert ("not used: relationship with" in loaded.notes) != holds


def test_a_conditional_parent_makes_no_cycle(load):
    gci = '{gci_relation="part_of", gci_filler="X:9"}'
    loaded = load("a.obo", obo(f"X:1; is_a: X:2 {gci}", "X:2; is_a: X:1"))
    assert (loaded.edges, "cycle" in loaded.notes) == ({"X:2>X:1"}, False)


def test_obo_comments_need_no_space(load):
    terms = [
        "X:1!top; name: Yahoo! mail !aside",
        "X:2 !b; is_a: X:1!top",
        "X:3; is_obsolete: true!",
    ]
    loaded = load("a.obo", obo(*terms))
    assert loaded.names == {"X:1": ["Yahoo! mail"], "X:2": ["X:2"]}
    assert (loaded.edges, loaded.draft.aliases) == ({"X:2>X:1"}, {"X:3": None})


def test_obo_header_rules(load):
    header = 'synonymtypedef: UK "British" EXACT\ntreat-xrefs-as-equivalent: Y\n'
    header += "treat-xrefs-as-is_a: Z\ntreat-xrefs-as-relationship: W part_of\n"
    terms = ['X:1; name: truck; synonym: "lorry" UK []; xref: Y:1; xref: Z:1; xref: W:1; xref: V:1']
    loaded = load("a.obo", obo(*terms, "Z:1; name: lorry", "W:1", header=header))
    assert (loaded.names["X:1"], loaded.edges) == (["truck", "lorry"], {"X:1>Z:1"})
    assert (loaded.draft.aliases, loaded.draft.relations) == (
        {"Y:1": "X:1"},
        [("X:1", "part_of", "W:1")],
    )
    assert "not used: xref (1)" in loaded.notes


PART_OF = PURL + "BFO_0000050"
DEFINED = {
    "a.obo": obo(*NAMES, "A:2; is_a: B:3; intersection_of: A:1; intersection_of: part_of B:1"),
    "a.ttl": PREFIXES
    + "obo:A_1 a owl:Class . obo:B_1 a owl:Class . obo:B_3 a owl:Class ."
    + "obo:A_2 rdfs:subClassOf obo:B_3 . [owl:intersectionOf (obo:A_1 "
    + "[owl:onProperty obo:BFO_0000050; owl:onClass obo:B_1; owl:minQualifiedCardinality 1]"
    + "[owl:onProperty obo:BFO_0000050; owl:onClass obo:B_3; owl:qualifiedCardinality 0]"
    + ")] owl:equivalentClass obo:A_2 .",
    "a.owx": owl_xml(
        f"<SubClassOf>{classes(iri('A:2'), iri('B:3'))}</SubClassOf><EquivalentClasses>"
        f"{classes(iri('A:2'))}<ObjectIntersectionOf>{classes(iri('A:1'))}"
        + "".join(
            f'<ObjectExactCardinality cardinality="{count}"><ObjectProperty IRI="{PART_OF}"/>'
            f"{classes(iri(id))}</ObjectExactCardinality>"
            for count, id in ((1, "B:1"), (0, "B:3"))
        )
        + "</ObjectIntersectionOf></EquivalentClasses>"
    ),
    "a.json": graphs(
        edges=[{"sub": iri("A:2"), "pred": "is_a", "obj": iri("B:3")}],
        logicalDefinitionAxioms=[
            {
                "definedClassId": iri("A:2"),
                "genusIds": [iri("A:1")],
                "restrictions": [{"propertyId": PART_OF, "fillerId": iri("B:1")}],
            }
        ],
    ),
}


@pytest.mark.parametrize("name", DEFINED)
def test_a_definition_gives_a_parent_and_a_relation(load, name):
    loaded = load(name, DEFINED[name])
    assert loaded.edges == {"A:2>A:1", "A:2>B:3"}
    assert loaded.draft.relations == [("A:2", "part_of", "B:1")]


def test_a_genus_that_is_already_an_ancestor_adds_no_shortcut(load):
    loaded = load("a.obo", obo("X:1", "X:2; is_a: X:1", "X:3; is_a: X:2; intersection_of: X:1"))
    assert loaded.edges == {"X:2>X:1", "X:3>X:2"}


DECLARED = PREFIXES + ":pet a owl:Class . :cat a owl:Class . :dog a owl:Class ."
UNION = f"<ObjectUnionOf>{classes('cat', 'dog')}</ObjectUnionOf>"


@pytest.mark.parametrize(
    "content",
    [
        obo("1; name: pet; union_of: 2; union_of: 3", "2; name: cat", "3; name: dog"),
        DECLARED + ":pet owl:equivalentClass [owl:unionOf (:cat :dog)] .",
        DECLARED + ":pet owl:disjointUnionOf (:cat :dog) .",
        DECLARED + "[owl:unionOf (:cat :dog)] rdfs:subClassOf :pet .",
        owl_xml(f"<EquivalentClasses>{classes('pet')}{UNION}</EquivalentClasses>"),
        owl_xml(f"<DisjointUnion>{classes('pet', 'cat', 'dog')}</DisjointUnion>"),
    ],
)
def test_the_members_of_a_union_lie_under_it(load, content):
    assert load("download", content).labelled == ["cat>pet", "dog>pet"]


def test_a_subclass_of_a_union_is_above_nothing(load):
    loaded = load("a.ttl", DECLARED + ":pet rdfs:subClassOf [owl:unionOf (:cat :dog)] .")
    assert (loaded.edges, "not used: rdfs:subClassOf (1)" in loaded.notes) == (set(), True)


def test_synonyms_and_definitions_in_labelled_nodes(load):
    content = f"""{PREFIXES} :c1 a owl:Class; rdfs:label "shin"; in:hasRelatedSynonym :g1;
        in:hasDefinition :g2 . :g1 a in:Synonym; rdfs:label "crus" . :g2 rdfs:label "Lower leg." .
        :c2 rdfs:subClassOf in:ObsoleteClass ."""
    loaded = load("a.ttl", content)
    assert loaded.names == {E + "c1": ["shin", "crus"]}
    assert (loaded.concepts[E + "c1"].definition, loaded.notes) == ("Lower leg.", "")


@pytest.mark.parametrize(
    "statement",
    [
        *(f":oak {verb} :tree" for verb in ("xkos:specializes", "xkos:isPartOf", "gvp:broader")),
        *(f":oak {verb} :tree" for verb in ("iso:broaderPartitive", "gvp:broaderPreferred")),
        *(f":oak {verb} :tree" for verb in ("skos:broadMatch", "skos:broaderTransitive")),
        *(f":tree {verb} :oak" for verb in ("xkos:generalizes", "xkos:hasPart", "gvp:narrower")),
        *(f":tree {verb} :oak" for verb in ("iso:narrowerPartitive", "skos:narrowMatch")),
        ":oak :a :tree . :a rdfs:subPropertyOf :b . :b rdfs:subPropertyOf skos:broader",
        ":tree :a :oak . :a owl:inverseOf :b . :b rdfs:subPropertyOf iso:broaderGeneric",
        ":oak :a :tree . skos:narrower owl:inverseOf :a",
        ":oak :a :tree . :a owl:equivalentProperty rdfs:subClassOf",
        # An early edition of XKOS declared this the wrong way round.
        ":oak xkos:specializes :tree . xkos:specializes rdfs:subPropertyOf skos:narrower",
    ],
)
def test_kinds_of_broader(load, statement):
    loaded = load(
        "a.ttl", f"{MORE_PREFIXES} :oak a skos:Concept. :tree a skos:Concept. {statement}."
    )
    assert loaded.labelled == ["oak>tree"]
    is_part = "Part" in statement
    assert loaded.draft.relations == [(E + "oak", "part_of", E + "tree")] * is_part


def test_ancestors_alone_give_only_the_parents(load):
    content = ":a skos:broaderTransitive :b, :c . :b skos:broaderTransitive :c ."
    assert load("a.ttl", PREFIXES + content).labelled == ["a>b", "b>c"]


def test_a_thesaurus_with_its_own_types_and_labels(load):
    content = """:Topic rdfs:subClassOf skos:Concept . :short rdfs:subPropertyOf skos:altLabel .
        :1 a :Topic; skos:prefLabel "television"; :short "TV" ."""
    assert load("a.ttl", PREFIXES + content).names == {E + "1": ["television", "TV"]}


def test_an_exact_match_joins_only_concepts_that_are_loaded(load):
    content = """:car a skos:Concept; skos:exactMatch far:auto, far:absent;
        skos:closeMatch far:van .
        :bus a skos:Concept; skos:exactMatch far:absent . far:auto a skos:Concept .
        far:van a skos:Concept ."""
    loaded = load("a.ttl", MORE_PREFIXES + content)
    assert sorted(loaded.names.values()) == [["bus"], ["car", "auto"], ["van"]]
    assert "not used: skos:exactMatch (2)" in loaded.notes


def lexicon(id, language, body, kind="Lexicon"):
    attributes = f'id="{id}" language="{language}" version="2"'
    return f"<LexicalResource><{kind} {attributes}>{body}</{kind}></LexicalResource>"


def words(**synsets):
    return "".join(
        f'<LexicalEntry id="{word}"><Lemma writtenForm="{word}" partOfSpeech="n"/>'
        f'<Sense id="{word}-1" synset="{synset}"/></LexicalEntry>'
        for word, synset in synsets.items()
    )


def synset(id, ili, parent=None):
    relation = f'<SynsetRelation relType="hypernym" target="{parent}"/>' if parent else ""
    return f'<Synset id="{id}" ili="{ili}" partOfSpeech="n">{relation}</Synset>'


ENGLISH = lexicon(
    "base",
    "en",
    words(tree="e1", oak="e2", elm="e3", sapling="e4")
    + "".join((synset("e1", "i1"), synset("e2", "i2", "e1"), synset("e3", "i3", "e1")))
    + synset("e4", "in", "e1"),
)
GERMAN = lexicon(
    "more",
    "de",
    '<Requires id="base" version="2"/>'
    + words(Baum="d1", Eiche="d2", Ulme="d3", Hain="d4")
    + "".join((synset("d1", "i1"), synset("d2", "i2"), synset("d3", "i3"), synset("d4", "in"))),
)
EXTENSION = lexicon(
    "extra",
    "en",
    '<Extends id="base" version="1"/>'
    + words(holm="x1", quercus="e2")
    + '<ExternalLexicalEntry id="oak"><Form writtenForm="oaken"/><Sense id="oak-2" synset="x1"/>'
    + '<ExternalSense id="oak-1"><Count>4</Count></ExternalSense></ExternalLexicalEntry>'
    + synset("x1", "")
    + '<ExternalSynset id="e2"><Definition>It has acorns.</Definition>'
    + '<SynsetRelation relType="hyponym" target="x1"/></ExternalSynset>',
    "LexiconExtension",
)


def test_synsets_join_by_ili_in_both_stores(kin, write):
    report = kin.load_ontology(write("de.xml", GERMAN), write("en.xml", ENGLISH), name="trees")
    scores = kin.score(["Eiche"] * 2, ["oak", "Ulme"], "path", ontology="trees")
    assert (report["concepts"], scores.tolist()) == (5, [1, pytest.approx(1 / 3)])


def test_a_missing_lexicon_is_named(load):
    with pytest.raises(InputError, match=r"requires the lexicon base 2.*flat=True"):
        load("de.xml", GERMAN)
    assert "requires the lexicon base 2" in load("de.xml", GERMAN, flat=True).notes
    with pytest.raises(InputError, match="extends the lexicon base 1"):
        load("x.xml", EXTENSION)


def test_an_extension_adds_to_its_lexicon(read, write):
    loaded = read(write("x.xml", EXTENSION), write("en.xml", ENGLISH))
    assert {*loaded.concepts["e2"].names} == {Name("oak", "", 4, 1), Name("quercus", rank=1)}
    assert loaded.concepts["e2"].names[0].text == "oak"
    assert loaded.concepts["x1"].names == [Name("holm", rank=1), Name("oak", rank=2)]
    assert (loaded.concepts["e2"].definition, "x1>e2" in loaded.edges) == ("It has acorns.", True)
    assert Irregular("oaken", "oak", "n") in loaded.draft.irregular
    assert "extends the lexicon base 1, and was given 2" in loaded.notes
