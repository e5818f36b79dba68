"""The documents of a corpus, and counting them on a cluster."""
