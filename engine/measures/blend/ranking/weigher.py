"""Read inputs for the ranking, and weigh their words and its parts by what a catalogue shows."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.tables import Longs, Ragged, owners_of
from semkin.engine.data.inputs import Input
from semkin.engine.knowledge.catalogue import Catalogue, Items, concepts_of, items_of, stamp_of
from semkin.engine.knowledge.hierarchy import hierarchy_of
from semkin.engine.knowledge.models import SentenceModel
from semkin.engine.knowledge.ontologies import Knowledge, Union
from semkin.engine.knowledge.opened import Derived
from semkin.engine.knowledge.resources import Resources
from semkin.engine.measures.blend.encoder import Blender
from semkin.engine.measures.blend.parameters import FITTED, Parameters
from semkin.engine.measures.blend.ranking import coverage, rarity
from semkin.engine.measures.blend.ranking.asking import asking_of
from semkin.engine.measures.blend.ranking.coverage import Offer
from semkin.engine.measures.blend.ranking.encoding import Queries, RankEncoding, Weighed
from semkin.engine.measures.blend.ranking.links import (
    Ancestry,
)
from semkin.engine.measures.blend.ranking.modelled import modelled
from semkin.engine.measures.blend.ranking.passages import (
    LABEL,
    UNSTATED,
    Bundle,
    Texts,
    bundle_of,
    ids_among,
    member_text,
)
from semkin.engine.measures.blend.ranking.rarity import LAST_RESORT, NO_CENSUS, Census
from semkin.engine.measures.blend.ranking.reader import Reader
from semkin.engine.measures.blend.ranking.substitutes import (
    NO_SUBSTITUTES,
    Substitutes,
    substitutes_of,
)
from semkin.engine.measures.blend.ranking.vocabulary import FIGURES, PHRASE, Directions
from semkin.engine.measures.blend.ranking.wholes import TopicSpaces, summed, topics_of
from semkin.engine.scoring.measure import Settings

RELEVANCE, MUTUAL, ONE_WAY = "relevance", "mutual", "one-way"
_ONE_WAY = {
    **dict.fromkeys(("order_share", "backward_share", "vector_share", "dilution"), 0.0),
    **dict.fromkeys(("context_share", "clash_loss"), 0.0),
    **dict.fromkeys(("second_match", "narrower_gain"), 1.0),
}
_SHORT_ITEMS, _LONG_ITEMS = 20, 80
_SHORT_QUERY = 24


class WholeText(NamedTuple):
    """A kind of evidence on two inputs as wholes."""

    relation: str
    """What an explanation calls it."""
    shares: tuple[float, float]
    """Its weight, where the query's words have 1: for a short query, and for a long one."""
    directions: Callable[[RankEncoding], Directions]
    is_model: bool = False


def _reading(resources: Resources) -> Knowledge:
    """The ontology that knows the language: a wordnet, if there is one for it."""
    knowledge = resources.ontology
    parts = knowledge.parts if isinstance(knowledge, Union) else [knowledge]
    language = knowledge.matcher.language
    wordnets = [part for part in parts if part.whole.parts_of_speech.any()]
    if not wordnets and language == "en" and resources.english:
        return resources.english()
    is_apart = len(wordnets) == 1 and wordnets[0].matcher.language == language
    return wordnets[0] if is_apart else knowledge


class Weigher:
    """Rarity is that in the collection; or with none, among the ontology's names."""

    def __init__(self, resources: Resources, settings: Settings, fit: Parameters = FITTED) -> None:
        self.resources, self.combine, self._fitted = resources, str(settings["combine"]), fit
        self.settings, self.knowledge = settings, (knowledge := resources.ontology)
        self.catalogue: Catalogue | None = None
        if resources.collection:
            self.catalogue = items_of(resources.collection, knowledge)
        elif self.combine != ONE_WAY:
            self.catalogue = concepts_of(knowledge)
        self.is_naming = not resources.collection and self.combine != ONE_WAY
        self.blender = Blender(_reading(resources), resources.corpus)
        pretrained = resources.english_vectors() if settings["vectors"] else None
        embed = pretrained.of_texts if pretrained else None
        self.reader = Reader(knowledge, self.blender, embed, not self.is_naming)
        stamps = map(stamp_of, (self.blender.knowledge, resources.corpus))
        self._stamp = f"{' '.join(stamps)} {bool(embed)} {self.is_naming}"

    # Inputs

    def item(self, catalogue: Catalogue, number: int) -> Input:
        """As it is scored, so a set's members have their frequencies."""
        given = catalogue.input(number)
        if isinstance(catalogue, Items) and (stated := catalogue.frequencies(number)):
            members = dict.fromkeys([*given, *stated])
            return tuple(member_text(member, stated.get(member)) for member in members)
        return given

    def bundles(self, inputs: Sequence[Input]) -> list[Bundle]:
        bundles: list[Bundle] = [[(LABEL, given)] for given in inputs]
        if self.is_naming:
            for place, concept in ids_among(self.knowledge, inputs):
                bundles[place] = bundle_of(self.knowledge.whole, concept)
        return bundles

    def encode(self, inputs: Sequence[Input]) -> RankEncoding:
        return RankEncoding(self.reader.read([self.bundles(inputs)]), inputs.__getitem__)

    def encode_catalogue(self, catalogue: Catalogue) -> RankEncoding:
        def item(number: int) -> Input:
            return self.item(catalogue, number) or "."

        def keep(name: str, kind: type[Derived], make: Callable[[], Derived]) -> Derived:
            return catalogue.derived(f"{name} {self._stamp}", kind, make)

        def read() -> Texts:
            earlier = catalogue.inherited(f"texts {self._stamp}", Texts)
            start = len(earlier.passages.inputs) - 1 if earlier else 0
            batches = catalogue.batches("Indexing", item, start)
            return self.reader.read(map(self.bundles, batches), earlier)

        encoded = RankEncoding(
            keep("texts", Texts, read), item, keep if self._fitted is FITTED else None
        )
        encoded.catalogue = catalogue
        return encoded

    @cached_property
    def indexed(self) -> RankEncoding:
        assert self.catalogue is not None
        return self.encode_catalogue(self.catalogue)

    # What the catalogue decides

    @cached_property
    def census(self) -> Census:
        if self.catalogue is None:
            return NO_CENSUS
        texts = self.indexed.passages, self.indexed.vocabulary
        return self.indexed.table(
            "census", Census, lambda: rarity.census_of(*texts, self.knowledge)
        )

    @cached_property
    def fit(self) -> Parameters:
        """A number has other values for concepts' names, for sets and for long texts."""
        own = dict(self._fitted.values)
        kinds = {"name_": 1.0 * self.is_naming, "set_": self._set_share}
        kinds["long_"] = (1 - self._set_share) * _between(
            self.census.mean_length, _SHORT_ITEMS, _LONG_ITEMS
        )
        for prefix, part in (kinds | {"mutual_": 1.0 * (self.combine == MUTUAL)}).items():
            for name, value in self._fitted.values.items():
                if name.startswith(prefix) and (plain := name.removeprefix(prefix)) in own:
                    own[plain] += float(part) * (value - own[plain])
        return Parameters(own | _ONE_WAY if self.combine == ONE_WAY else own)

    @cached_property
    def _set_share(self) -> float:
        return (
            float(self.catalogue.collection.is_set.mean())
            if isinstance(self.catalogue, Items)
            else 0
        )

    @cached_property
    def ancestry(self) -> Ancestry:
        if self.knowledge.whole.parts_of_speech.all():
            return Ancestry(Ragged(np.zeros(2, np.int64), np.empty(0, np.int32)), np.zeros(1))
        information = rarity.information_of(self.fit, self.census, self.knowledge)
        return Ancestry(hierarchy_of(self.knowledge).parents, information)

    @cached_property
    def substitutes(self) -> Substitutes:
        if not self.is_naming:
            return NO_SUBSTITUTES
        items = self.indexed
        return items.table(
            "substitutes", Substitutes, lambda: substitutes_of(items.passages, items.vocabulary)
        )

    @cached_property
    def wholes(self) -> list[WholeText]:
        """Another kind of evidence on whole texts needs only its place in this list."""
        fit, found = self.fit, []
        if self.is_naming:
            shares = fit.centroid_share, fit.centroid_share
            found.append(
                WholeText(
                    "close to all its names and its definition, in pretrained vectors",
                    shares,
                    self._centroids,
                )
            )
        elif (
            self.combine == RELEVANCE
            and self.census.mean_length > _SHORT_ITEMS
            and self._set_share < 1
        ):
            trust = self.census.items / (self.census.items + fit.topics_half_trust)
            trust *= float(_between(self.census.mean_length, _SHORT_ITEMS, _LONG_ITEMS))
            fine = trust * fit.fine_topics_share, trust * fit.fine_topics_share
            broad = trust * fit.broad_topics_share, trust * fit.long_query_topics_share
            found.append(
                WholeText(
                    "close in the collection's fine topics",
                    fine,
                    lambda encoded: self._by_topics(encoded, 0),
                )
            )
            found.append(
                WholeText(
                    "close in the collection's broad topics",
                    broad,
                    lambda encoded: self._by_topics(encoded, 1),
                )
            )
        if self.model:
            shares = fit.whole_model_share, fit.whole_model_share
            relation = f"close in the model {self.model.name}"
            found.append(WholeText(relation, shares, self.by_model, is_model=True))
        return found

    @cached_property
    def model(self) -> SentenceModel | None:
        """Sets of findings go without one."""
        return self.resources.model if self._set_share < 1 else None

    def by_model(self, encoded: RankEncoding) -> Directions:
        model, catalogue = self.model, encoded.catalogue
        assert model is not None
        make = partial(modelled, model, self.knowledge, self.bundles, encoded.input, len(encoded))
        if encoded.modelled is None:
            name = f"directions {self.is_naming}"
            encoded.modelled = (
                model.kept(catalogue, name, Directions, make) if catalogue else make()
            )
        return encoded.modelled

    def _centroids(self, encoded: RankEncoding) -> Directions:
        passages = encoded.passages
        weights = np.array([1, 1, self.fit.definition_pull, self.fit.parent_pull])[passages.roles]
        rows = np.arange(len(weights), dtype=np.int32)
        return summed(passages.inputs, rows, weights, self.offer(encoded).directions)

    @cached_property
    def topics(self) -> TopicSpaces:
        items = self.indexed

        def find() -> TopicSpaces:
            return topics_of(items.passages, items.vocabulary, self.offer(items).weights)

        return items.table("topics", TopicSpaces, find)

    def _by_topics(self, encoded: RankEncoding, kind: int) -> Directions:
        return self.topics[kind].directions(
            encoded.passages, encoded.vocabulary, self.offer(encoded).weights
        )

    def directions(self, whole: WholeText, encoded: RankEncoding) -> Directions:
        if whole.is_model:  # Its tables are kept by the model's checksum, not its name.
            return whole.directions(encoded)
        return encoded.table(
            f"{whole.relation} {self.combine}", Directions, lambda: whole.directions(encoded)
        )

    # Weights

    def offer(self, encoded: RankEncoding) -> Offer:
        own = encoded.table(f"weights {self.combine}", Weighed, lambda: self._weighed(encoded))
        flags = encoded.vocabulary.flags
        return Offer(
            encoded.passages, own.weights, own.strengths, own.certainties, flags, own.directions
        )

    def _weighed(self, encoded: RankEncoding) -> Weighed:
        fit, passages, vocabulary = self.fit, encoded.passages, encoded.vocabulary
        terms = passages.terms[:, 0]
        by_term = rarity.term_weights(fit, self.census, vocabulary, self.ancestry.information)
        # A piece of a code weighs at least half as much as the whole.
        as_codes = np.where(vocabulary.flags & PHRASE, 0, by_term / 2)[passages.terms[:, 1]]
        weights = np.maximum(by_term[terms], as_codes)
        own = np.where(rarity.is_boilerplate(self.census, passages, vocabulary), LAST_RESORT, 1)
        has_stated = isinstance(self.catalogue, Items) and len(
            self.catalogue.collection.frequencies
        )
        usual = fit.usual_frequency if has_stated else 1
        frequencies = np.where(passages.frequencies == UNSTATED, usual, passages.frequencies)
        by_role = np.array([1, 1, fit.definition_strength, fit.parent_strength])[passages.roles]
        strengths = own * by_role[owners_of(passages.offsets)] * frequencies**fit.frequency_power
        rows = vocabulary.vector_rows[terms]
        pulls = weights**fit.vector_weight_power * own * vocabulary.vector_lengths[rows]
        return Weighed(
            (weights * own * frequencies).astype(np.float32),
            strengths.astype(np.float32),
            (own * frequencies).astype(np.float32),
            summed(passages.offsets, rows, pulls, vocabulary.vectors),
        )

    def queries(self, encoded: RankEncoding, chosen: Longs) -> Queries:
        fit, asking = self.fit, asking_of(self.offer(encoded), chosen)
        is_long = _between(asking.lengths, _SHORT_QUERY, coverage.MOST_ASKED)
        # Vectors know nothing of codes and numbers, so they count as far as the query is words.
        worded = np.bincount(
            owners_of(asking.offsets), asking.weights * (asking.flags & FIGURES == 0), len(chosen)
        )
        has_vector = (asking.directions.scales > 0) * worded**fit.worded_power
        shares = [
            np.ones(len(chosen)),
            fit.order_share * (1 - is_long),
            fit.backward_share * (1 - is_long),
            fit.vector_share * has_vector,
            fit.context_share * np.ones(len(chosen)),
        ]
        for whole in self.wholes:
            is_placed = self.directions(whole, encoded).scales[chosen] > 0
            trust = worded**fit.model_worded_power if whole.is_model else 1
            shares.append(np.interp(is_long, (0, 1), whole.shares) * is_placed * trust)
        table = np.stack(shares, axis=1)
        return Queries(encoded, chosen, asking, table / table.sum(axis=1, keepdims=True))


def _between(length: Any, short: float, long: float) -> Any:
    """From 0 for a short text to 1 for a long one."""
    return np.interp(np.log1p(length), np.log1p([short, long]), (0, 1))
