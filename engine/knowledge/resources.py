"""The datasets that a measure is given."""

from collections.abc import Callable
from dataclasses import dataclass

from semkin.engine.data.collection import Collection
from semkin.engine.data.corpus import Corpus
from semkin.engine.data.snippets import SnippetSource
from semkin.engine.errors import InputError
from semkin.engine.knowledge.models import SentenceModel
from semkin.engine.knowledge.ontologies import Knowledge
from semkin.engine.knowledge.opened import Opened
from semkin.engine.knowledge.pretrained import PretrainedVectors
from semkin.engine.messages import Option


@dataclass(frozen=True)
class Resources:
    knowledge: Knowledge | None = None
    corpus: Opened[Corpus] | None = None
    collection: Opened[Collection] | None = None
    snippets: SnippetSource | None = None
    """A live search service, where the user asked for one."""
    word_vectors: Callable[[], PretrainedVectors] | None = None
    """Opens the pretrained vectors, for the measures that use them."""
    model: SentenceModel | None = None
    english: Callable[[], Knowledge] | None = None
    """WordNet, which helps to read where the ontology is English and no wordnet."""

    def english_vectors(self) -> PretrainedVectors | None:
        """The pretrained vectors, unless the ontology is in a language that they do not know."""
        is_english = self.ontology.matcher.language == "en"
        return self.word_vectors() if self.word_vectors and is_english else None

    @property
    def ontology(self) -> Knowledge:
        if self.knowledge is None:
            raise InputError("This needs an ontology. Name one with ", Option("ontology"), ".")
        return self.knowledge
