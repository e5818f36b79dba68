"""Many against many."""
