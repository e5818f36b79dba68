"""Which index serves which measure."""

from typing import Any

from semkin.engine.measure import Scorer
from semkin.engine.search.catalogue import Catalogue
from semkin.engine.search.ranking import Index


def index_of(scorer: Scorer[Any], catalogue: Catalogue) -> Index:
    return Index(scorer, catalogue)
