"""What Semkin knows of English without an ontology: function words and regular inflection."""

from semkin.engine.data.ontology import ADJECTIVE, NOUN, VERB

NEGATIONS = """no not never neither nor none without cannot
dont doesnt didnt isnt arent wasnt werent hasnt havent hadnt wouldnt couldnt shouldnt"""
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

DENYING_WHAT_FOLLOWS = f"{NEGATIONS} nobody nothing deny denies denying lack lacks lacked lacking"
DENYING_EITHER_SIDE = "absent denied excluded"
DENYING_WHAT_PRECEDES = "negative none"
DENYING_PHRASES = (
    "absence of, free of, free from, devoid of, rule out, rules out, ruling out, unable to, "
    "fail to, fails to, failed to, instead of, rather than"
)
AFFIRMING_PHRASES = (
    "not only, not just, not merely, not necessarily, not least, no doubt, no wonder, no matter, "
    "no change, no less, no fewer, without doubt, nothing but"
)
"""These start like a denial and are none."""
COPULAS = "am is are was were be been being"
CLAUSE_STARTERS = """
but however although though whereas while yet except because despite apart aside so if unless when
who which after before since until with i we he she they there has have had does do did will can
reports reported complains admits presents shows showed says said developed positive
"""
OBSERVATIONS = """
present seen found noted observed detected reported identified evident apparent appreciated heard
"""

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
