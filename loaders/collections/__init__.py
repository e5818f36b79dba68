"""The items of a collection, from files or from Python objects."""
