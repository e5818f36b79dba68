"""Fits `blend`'s numbers to the tuning data. It is not part of the package."""
