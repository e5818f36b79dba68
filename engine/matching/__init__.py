"""Many against many."""

NO_MATCH = "no match, as in the examples"
