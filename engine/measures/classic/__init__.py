"""The classic measures over the is-a graph. docs/measures.md has their formulas."""

from functools import partial

from semkin.engine.knowledge.information import MODELS
from semkin.engine.measures.classic import formulas
from semkin.engine.measures.classic.concepts import WANG_WEIGHT
from semkin.engine.measures.classic.scorer import ClassicScorer
from semkin.engine.measures.classic.words import COMBINATIONS
from semkin.engine.scoring.measure import Measure, Setting

_COMBINE = Setting("combine", "best-match", "How the words of texts and sets combine", COMBINATIONS)
_IC = Setting(
    "ic", "auto", "Information content. auto is corpus if one is named, or else seco", MODELS
)
_NO_IC = Setting("ic", "auto", "No effect: this measure uses no information content", MODELS)


def _classic(name: str, kind: int, summary: str, *settings: Setting) -> Measure:
    unit_range = kind not in (formulas.RESNIK, formulas.LCH)
    scorer = partial(ClassicScorer, kind)
    return Measure(name, summary, scorer, (_COMBINE, *settings), unit_range=unit_range)


MEASURES = (
    _classic("path", formulas.PATH, "One over the concepts on the shortest route", _NO_IC),
    _classic("wup", formulas.WUP, "Wu and Palmer: the depth of the lowest common ancestor", _NO_IC),
    _classic("lch", formulas.LCH, "Leacock and Chodorow: the route against the depth", _NO_IC),
    _classic(
        "li",
        formulas.LI,
        "Li, Bandar and McLean: a short route and a deep common ancestor",
        _NO_IC,
        Setting("alpha", 0.2, "How fast the score falls with each step", high=10),
        Setting("beta", 0.6, "How fast the score rises with the ancestor's depth", high=10),
    ),
    _classic("resnik", formulas.RESNIK, "Resnik: the information that two concepts share", _IC),
    _classic("lin", formulas.LIN, "Lin: shared information, as a share of their own", _IC),
    _classic("jcn", formulas.JCN, "Jiang and Conrath: the information not shared", _IC),
    _classic(
        "zhou",
        formulas.ZHOU,
        "Zhou, Wang and Gu: the route and the information not shared",
        _IC,
        Setting("weight", 0.5, "The route's share of the distance", high=1),
    ),
    _classic(
        "wang",
        formulas.WANG,
        "Wang et al.: shared ancestors, the nearer weighing more",
        _NO_IC,
        Setting("weight", WANG_WEIGHT, "An ancestor's weight, as a share of its child's", high=1),
    ),
    _classic("simgic", formulas.SIMGIC, "Pesquita et al.: shared ancestors, by information", _IC),
)
