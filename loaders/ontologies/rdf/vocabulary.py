"""The predicates whose meaning is known, each under the SKOS or RDFS one that it is a kind of."""

from semkin.loaders.ontologies.common.collector import EXACT, LABEL, LOOSE
from semkin.loaders.ontologies.rdf.triples import OWL, RDF, RDFS, SKOS, XL

OBO = "http://purl.obolibrary.org/obo/"
IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
DCT = "http://purl.org/dc/terms/"
DC = "http://purl.org/dc/elements/1.1/"
ISO = "http://purl.org/iso25964/skos-thes#"
XKOS = "http://rdf-vocabulary.ddialliance.org/xkos#"
GVP = "http://vocab.getty.edu/ontology#"
PREFIXES = {RDF: "rdf", RDFS: "rdfs", OWL: "owl", SKOS: "skos", XL: "skosxl", OBO: "obo"}
PREFIXES |= {IN_OWL: "oboInOwl", DCT: "dcterms", DC: "dc", ISO: "iso-thes", XKOS: "xkos"}
PREFIXES |= {GVP: "gvp"}

_PREFERRED = [SKOS + "prefLabel", GVP + "prefLabelGVP", XL + "prefLabel", RDFS + "label"]
_PREFERRED += ["http://schema.org/name", "https://schema.org/name"]
_ALTERNATIVE = [space + name for name in ("altLabel", "hiddenLabel") for space in (SKOS, XL)]
_ALTERNATIVE += [IN_OWL + "hasExactSynonym", OBO + "IAO_0000118"]
NAMES = dict.fromkeys(_PREFERRED, LABEL) | dict.fromkeys(_ALTERNATIVE, EXACT)
NAMES |= {f"{IN_OWL}has{scope}Synonym": LOOSE for scope in ("Related", "Narrow", "Broad", "")}
DEFINITIONS = [SKOS + "definition", OBO + "IAO_0000115", IN_OWL + "hasDefinition"]
DEFINITIONS += [DCT + "description", DC + "description", SKOS + "scopeNote"]
DEFINITIONS += [XKOS + "coreContentNote", RDFS + "comment"]

BROADER = SKOS + "broader"
PARTITIVE = ISO + "broaderPartitive"
"""A kind of broader, so its edges are both is-a and part-of."""
ANCESTOR = SKOS + "broaderTransitive"
BROAD_MATCH = SKOS + "broadMatch"
_GVP_KINDS = ("", "Preferred", "NonPreferred", "Generic", "Instantial")
_UP_AND_DOWN = {
    BROADER: (
        [
            *(ISO + "broaderGeneric", ISO + "broaderInstantial", XKOS + "specializes"),
            *(f"{GVP}broader{kind}" for kind in _GVP_KINDS),
        ],
        [
            *(SKOS + "narrower", ISO + "narrowerGeneric", ISO + "narrowerInstantial"),
            *(XKOS + "generalizes", GVP + "narrower"),
        ],
    ),
    PARTITIVE: (
        [XKOS + "isPartOf", GVP + "broaderPartitive"],
        [ISO + "narrowerPartitive", XKOS + "hasPart"],
    ),
    ANCESTOR: ([], [SKOS + "narrowerTransitive"]),
    BROAD_MATCH: ([], [SKOS + "narrowMatch"]),
}
MEANINGS = {name: (name, False) for name in (*NAMES, *DEFINITIONS, RDFS + "subClassOf")}
"""For each predicate, the one that it counts as, and whether its ends are swapped."""
MEANINGS |= {
    name: (standard, is_inverse)
    for standard, (up, down) in _UP_AND_DOWN.items()
    for is_inverse, names in ((False, [standard, *up]), (True, down))
    for name in names
}

CONCEPT_TYPES = [SKOS + "Concept"]
CONCEPT_TYPES += [GVP + name for name in ("Subject", "Concept", "GuideTerm", "Hierarchy", "Facet")]
RETIRED_TYPES = [OWL + "DeprecatedClass", GVP + "ObsoleteSubject"]
