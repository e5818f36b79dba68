import pytest

from semkin.engine.data.build import build
from semkin.loaders.ontologies.common.options import OntologyOptions
from semkin.loaders.ontologies.reader import read_ontology


@pytest.fixture
def write(tmp_path):
    """Save text or bytes under a name, and give the path."""

    def save(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


class Loaded:
    """A built ontology, in the terms in which tests state what they expect."""

    def __init__(self, *sources, **options):
        read = read_ontology(sources, OntologyOptions(**options))
        self.ontology = build(read)
        self.draft = self.ontology.draft()
        self.notes = "\n".join(read.notes)
        self.concepts = {concept.id: concept for concept in self.draft.concepts}
        self.names = {id: [name.text for name in c.names] for id, c in self.concepts.items()}
        self.edges = {f"{child}>{parent}" for child, parent in self.draft.is_a}
        self.labelled = sorted(f"{self.names[a][0]}>{self.names[b][0]}" for a, b in self.draft.is_a)


@pytest.fixture(scope="session")
def read():
    return Loaded


@pytest.fixture
def load(write):
    return lambda name, content, **options: Loaded(write(name, content), **options)
