"""The local store, and the disk cache of derived tables."""
