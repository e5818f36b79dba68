"""Every measure, declared once for all interfaces."""

from semkin.engine.errors import InputError, offer
from semkin.engine.measures import blend, classic, hct, snippets, tfidf
from semkin.engine.scoring.measure import Measure

MEASURES: dict[str, Measure] = {
    measure.name: measure
    for family in (blend, hct, classic, tfidf, snippets)
    for measure in family.MEASURES
}
DEFAULT_MEASURE = "blend"


def measure_named(name: str) -> Measure:
    if found := MEASURES.get(str(name).lower()):
        return found
    raise InputError(f"There is no measure {name!r}. {offer(str(name), MEASURES)}")
