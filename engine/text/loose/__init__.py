"""Names in other words, mistyped or in parts, which only `annotate` looks for."""
