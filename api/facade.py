"""The one object behind Python, the command line and HTTP."""

from semkin.api.corpora import Corpora
from semkin.api.datasets import Datasets
from semkin.api.evaluating import Evaluating
from semkin.api.graphs import Graphs
from semkin.api.matrices import Matrices
from semkin.api.ontologies import Ontologies
from semkin.api.searching import Searching


class Semkin(Matrices, Graphs, Searching, Evaluating, Corpora, Ontologies, Datasets):
    """Says how alike words, texts and sets of concepts are, and why. Safe to share among threads.

    `Semkin()` uses the local store, and `Semkin("neo4j://localhost")` a Neo4j server.
    """

    list = Datasets.datasets
