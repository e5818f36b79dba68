"""The classic measures, over the full is-a graph, and the TF-IDF baseline."""
