"""The datasets that a measure is given."""

from dataclasses import dataclass

from semkin.engine.collection import Collection
from semkin.engine.corpus.model import Corpus
from semkin.engine.corpus.sources import SnippetSource
from semkin.engine.errors import InputError
from semkin.engine.knowledge import Knowledge
from semkin.engine.opened import Opened


@dataclass(frozen=True)
class Resources:
    knowledge: Knowledge | None = None
    corpus: Opened[Corpus] | None = None
    collection: Opened[Collection] | None = None
    snippets: SnippetSource | None = None
    """A live search service, where the user asked for one."""

    @property
    def ontology(self) -> Knowledge:
        if self.knowledge is None:
            raise InputError("This needs an ontology. Name one with --ontology.")
        return self.knowledge
