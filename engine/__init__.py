"""Measures, matching and ranking: arrays in, numbers out, no I/O."""
