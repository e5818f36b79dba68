"""The usual names of columns and JSON keys, as `column_key` writes them, the likeliest first."""

import re


def _names(text: str) -> list[str]:
    return text.split()


IDS = _names("id uniqueid conceptid termid nodeid classid identifier concepturi uri iri curie key")
LABELS = _names("""label preferredlabel preflabel preferredterm preferredname name term title
    concept lbl bezeichnung nom libellé nombre nome naam""")
SYNONYMS = _names("""synonyms synonym altlabels altlabel alternativelabels alternativelabel aliases
    alias alternativenames alternatenames altnames othernames alsoknownas aka hiddenlabels
    hiddenlabel entryterms usedfor exactsynonyms abbreviation abbreviations acronym synonyme
    synonymes sinónimos""")
DEFINITIONS = _names("""definition definitions description def desc gloss scopenote beschreibung
    définition descripción definición""")
PARENTS = _names("""parentid parentids parentcode parenturi parentkey broaderid broaderuri parent
    parents broader broaderterm bt isa subclassof superclass supertype hypernym childof kindof
    oberbegriff padre""")
CHILDREN = _names("childid childcode child narrower narrowerterm subclass subtype hyponym")
CODES = _names("code notation treenumber treenumbers")
PATHS = _names("path fullpath categorypath breadcrumb breadcrumbs hierarchy lineage")
RANKS = _names("""domain kingdom phylum division department sector industry segment supercategory
    group class order family genus species category topic theme type section chapter aisle
    commodity maincategory area""")
RELATIONS = _names("relation relationship predicate relationtype relationshiptype edgetype")
SOURCES, TARGETS = _names("subject source from"), _names("object target to")
OBSOLETE = _names("obsolete isobsolete deprecated retired")
LEVEL = re.compile(r"(?:.*(?:level|tier|lvl|category|ebene|niveau|nivel)|l|cat)(\d\d?)(\D*)")
NOT_NAMES = ("id", "ids", "code", "uri", "iri", "key", "identifier", "number", "type")
LANGUAGE_TAG = re.compile(r"[a-z]{2,3}([-_]\w{2,8})?", re.IGNORECASE | re.ASCII)
KNOWN = [*IDS, *LABELS, *SYNONYMS, *DEFINITIONS, *PARENTS, *CHILDREN, *CODES, *PATHS]
KNOWN += ["category", "subcategory", *(f"{w}{n}" for w in ("level", "tier") for n in range(3))]
