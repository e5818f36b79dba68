"""Ontologies as their publishers ship them. The counts were made with independent tools."""

import fastobo
import numpy as np
import pytest

from semkin.api import Semkin

COUNTS = {
    "hp.obo.gz": (19_034, 23_392),
    # Ten terms have a genus in intersection_of that no route of is_a reaches.
    "go.obo.gz": (37_841, 62_183 + 10),
    "goslim_generic.obo": (149, 148),
    "uo.obo": (378, 396),
    **dict.fromkeys(["pato-simple.obo", "pato-simple.json", "pato-simple.owl"], (1887, 2227)),
    **dict.fromkeys(["UAT.rdf", "UAT.json", "UAT.csv"], (2275, 2645)),
    # Classes such as CheeseyPizza have a parent only through equivalentClass.
    "pizza.owl": (99, 84 + 14),
    "pizza.owx": (101, 89 + 12),
    # Four pairs of classes are equivalent, and 37 edges then repeat others or join a pair.
    "wine.rdf": (137 - 4, 201 - 37),
    # Twenty subclasses are not declared as classes. Two declared ones, and one parent, are
    # RDFS's own. 67 classes of other vocabularies are equivalent to one of schema.org's.
    "schemaorg-current-https.ttl": (1009 + 20 - 2 - 67, 1005 - 1),
    "schemaorg-current-https.jsonld": (1009 + 20 - 2 - 67, 1005 - 1),
    "EuroSciVoc.ttl": (1016, 1010),
    "unesco-thesaurus.nt.gz": (4482, 4325),
    "oeh-mathematik-narrower-only.ttl": (56, 54),
    "yso-archaeology.ttl": (130, 51),
    # The edges that point outside the file are noted and skipped.
    "oewn-2021-noun.food.xml": (2671, 2731 - 57),
    "google-taxonomy.en-US.txt": (5795, 5774),
    "iab-content-taxonomy-3.1.tsv": (704, 667),
    "naics-2-6-digit_2022_Codes.xlsx": (2125, 2105),
    "esco-*.csv": (3626, 3616),
    "mesh-tree-numbers.tsv": (27_453, 37_332),
}


@pytest.fixture(scope="module")
def published(shared_data, tmp_path_factory):
    """Loads each file once, and gives the facade and the dataset's name."""
    kin, names = Semkin(tmp_path_factory.mktemp("published")), {}

    def load(pattern):
        if pattern not in names:
            files = sorted((shared_data / "ontologies").glob(pattern))
            names[pattern] = kin.load_ontology(files, name=f"o{len(names)}")["name"]
        return kin, names[pattern]

    return load


@pytest.mark.parametrize("pattern", COUNTS)
def test_counts(published, pattern):
    kin, name = published(pattern)
    assert (kin.info(name)["concepts"], kin.info(name)["is_a"]) == COUNTS[pattern]


@pytest.mark.parametrize("measure", ["path", "wup", "lin", "hct"])
@pytest.mark.parametrize("stem", ["pato-simple", "UAT"])
def test_formats_of_one_ontology_score_alike(published, stem, measure):
    scores = []
    for file in (file for file in COUNTS if file.startswith(stem)):
        kin, name = published(file)
        labels = kin.to_networkx(name).nodes(data="label")
        ids = [id for id, _ in sorted(labels, key=lambda node: node[1])]
        lefts, rights = np.random.default_rng(0).choice(ids, (2, 500)).tolist()
        scores.append(kin.score(lefts, rights, measure=measure, ontology=name))
    assert len(set(scores[0])) > 5
    np.testing.assert_allclose(scores[1:], [scores[0]] * 2, atol=1e-9)


@pytest.mark.parametrize("file", ["goslim_generic.obo", "uo.obo", "pato-simple.obo"])
def test_obo_agrees_with_fastobo(read, shared_data, file):
    loaded, seen = read(shared_data / "ontologies" / file), 0
    for frame in fastobo.load(str(shared_data / "ontologies" / file), threads=1):
        concept = loaded.concepts.get(str(frame.id))
        for clause in frame if concept else ():
            seen += 1
            match clause.raw_tag():
                case "name":
                    assert concept.names[0].text == " ".join(clause.name.split())
                case "def":
                    assert concept.definition.split() == clause.definition.split()
                case "synonym" if clause.synonym.scope == "EXACT":
                    assert " ".join(clause.synonym.desc.split()) in loaded.names[concept.id]
                case "is_a":
                    assert f"{concept.id}>{clause.term}" in loaded.edges
    assert seen > 1000


@pytest.mark.parametrize("target", ["a.csv", "a.ttl"])
@pytest.mark.parametrize("file", ["pizza.owx", "yso-archaeology.ttl", "goslim_generic.obo"])
def test_exports_load_back_equal(published, read, shared_data, tmp_path, file, target):
    kin, name = published(file)
    kin.export(name, tmp_path / target)
    assert read(tmp_path / target).draft == read(shared_data / "ontologies" / file).draft
