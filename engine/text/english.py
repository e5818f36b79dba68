"""What Semkin knows of English without an ontology: opposites, and the forms of words."""

from semkin.engine.data.ontology import ADJECTIVE, NOUN, VERB

OPPOSED_PREFIXES = (
    "hyper hypo, macro micro, tachy brady, increased decreased, increased reduced, "
    "elevated decreased, elevated reduced, high low, tall short, long short, large small, "
    "positive negative"
)
"""Two labels that differ only so name opposites."""

SUFFIX_RULES = (
    ("s", "", NOUN | VERB),
    ("ses", "s", NOUN),
    ("xes", "x", NOUN),
    ("zes", "z", NOUN),
    ("ches", "ch", NOUN),
    ("shes", "sh", NOUN),
    ("men", "man", NOUN),
    ("ies", "y", NOUN | VERB),
    ("es", "", VERB),
    ("ed", "e", VERB),
    ("ed", "", VERB),
    ("ing", "e", VERB),
    ("ing", "", VERB),
    ("er", "", ADJECTIVE),
    ("er", "e", ADJECTIVE),
    ("est", "", ADJECTIVE),
    ("est", "e", ADJECTIVE),
)
"""An ending, what the base form has instead, and the parts of speech that inflect so."""

NOUN_ENDINGS = (
    ("tic", "sis"), ("tic", "sy"), ("tic", "sia"), ("stic", "sia"), ("tic", "m"), ("ic", "ia"),
    ("ic", "y"), ("ic", "ism"), ("ical", "y"), ("ive", "ion"), ("ated", "ation"), ("ed", "ation"),
    ("ent", "ence"), ("ent", "ency"), ("ous", "ity"),
)  # fmt: skip
"""An adjective's ending, and that of its noun: "ataxic" is to have ataxia."""
