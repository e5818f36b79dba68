from semkin.engine.measure import Measure

MEASURES: tuple[Measure, ...] = ()
