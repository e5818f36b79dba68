"""What Semkin knows of English without an ontology: function words and regular inflection."""

from semkin.engine.ontology import ADJECTIVE, NOUN, VERB

NEGATIONS = "no not never neither nor none without cannot"
CONJUNCTIONS = "and or nor but however although though whereas while yet except because"
FUNCTION_WORDS = f"""{NEGATIONS} {CONJUNCTIONS}
a an the this that these those some any each every all both either such other another own same
i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
she her hers herself it its itself they them their theirs themselves
who whom whose which what when where why how whether if as than then so there here
am is are was were be been being have has had having do does did doing
will would shall should can could may might must
of in on at by for with to from into onto upon about above below over under up down out off
through during before after between among against until since within via per
very too just also only more most again once
"""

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
