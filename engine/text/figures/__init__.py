"""Numbers, quantities, dates and codes as values that can be compared."""
