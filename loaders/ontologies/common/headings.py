"""The usual names of columns and JSON keys, as `column_key` writes them, the likeliest first."""

import re


def _names(text: str) -> list[str]:
    return text.split()


FOR_ID = _names(
    "id uniqueid conceptid termid nodeid classid identifier concepturi uri iri curie key"
)
FOR_LABEL = _names("""label preferredlabel preflabel preferredterm preferredname name term title
    concept lbl bezeichnung nom libellé nombre nome naam""")
FOR_SYNONYMS = _names("""synonyms synonym altlabels altlabel alternativelabels alternativelabel
    aliases alias alternativenames alternatenames altnames othernames alsoknownas aka hiddenlabels
    hiddenlabel entryterms usedfor exactsynonyms abbreviation abbreviations acronym synonyme
    synonymes sinónimos""")
FOR_DEFINITION = _names("""definition definitions description def desc gloss scopenote beschreibung
    définition descripción definición""")
FOR_PARENT = _names("""parentid parentids parentcode parenturi parentkey broaderid broaderuri parent
    parents broader broaderterm bt isa subclassof superclass supertype hypernym childof kindof
    oberbegriff padre""")
FOR_CHILD = _names("childid childcode child narrower narrowerterm subclass subtype hyponym")
FOR_CHILDREN = _names("""childids childrenids childcodes narrowerids children narrowerterms
    subclasses subcategories subtypes hyponyms""")
FOR_CODE = _names("code notation treenumber treenumbers")
FOR_PATH = _names("path fullpath categorypath breadcrumb breadcrumbs hierarchy lineage")
FOR_RANK = _names("""domain kingdom phylum division department sector industry segment supercategory
    group class order family genus species category topic theme type section chapter aisle commodity
    maincategory area""")
FOR_LEAF = _names("""item product article service skill occupation job role task activity subject
    brick breed variety""")
FOR_RELATION = _names("relation relationship predicate relationtype relationshiptype edgetype")
FOR_SOURCE, FOR_TARGET = _names("subject source from"), _names("object target to")
FOR_OBSOLETE = _names("obsolete isobsolete deprecated retired")
FOR_LEVEL = re.compile(r"(?:.*(?:level|tier|lvl|category|ebene|niveau|nivel)|l|cat)(\d\d?)(\D*)")
NOT_NAMES = ("id", "ids", "code", "uri", "iri", "key", "identifier", "number", "type")
NOT_LEVELS = [*FOR_ID, *FOR_SYNONYMS, *FOR_DEFINITION, *FOR_CODE, *FOR_OBSOLETE]
NOT_LEVELS += _names("""note notes comment comments remark remarks status owner example examples
    keywords tags url link image source language lang partof altids replacedby""")
LANGUAGE_TAG = re.compile(r"[a-z]{2,3}([-_]\w{2,8})?", re.IGNORECASE | re.ASCII)
KNOWN = FOR_ID + FOR_LABEL + FOR_SYNONYMS + FOR_DEFINITION + FOR_CODE + FOR_PATH
KNOWN += FOR_PARENT + FOR_CHILD + FOR_CHILDREN
KNOWN += ["category", "subcategory", *(f"{w}{n}" for w in ("level", "tier") for n in range(3))]
