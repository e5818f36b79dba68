"""Every measure, declared once for all interfaces."""

from semkin.engine.errors import InputError, offer
from semkin.engine.measure import Measure
from semkin.engine.measures import blend, classic, corpus, hct

MEASURES: dict[str, Measure] = {
    measure.name: measure for family in (blend, hct, classic, corpus) for measure in family.MEASURES
}
DEFAULT_MEASURE = "blend" if "blend" in MEASURES else "hct"


def measure_named(name: str) -> Measure:
    if found := MEASURES.get(str(name).lower()):
        return found
    raise InputError(f"There is no measure {name!r}. {offer(str(name), MEASURES)}")
