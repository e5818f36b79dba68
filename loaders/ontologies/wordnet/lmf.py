"""Wordnets in WN-LMF XML, with the relation names of the WordNet database reader."""

from collections import defaultdict
from xml.etree.ElementTree import Element

from semkin.engine.data.draft import Irregular
from semkin.engine.errors import InputError
from semkin.engine.progress import track
from semkin.loaders.ontologies.common.collector import LABEL, Collector, GivenName, Place
from semkin.loaders.ontologies.common.naming import primary_language, relation_name
from semkin.loaders.ontologies.common.safe_xml import CheckedXml
from semkin.loaders.ontologies.wordnet.database import SYMMETRIC

_LMF_PARTS = {"n": "n", "v": "v", "a": "a", "s": "a", "r": "r"}
# Our name, the file's name for it, and the file's name for its reverse.
_LMF_RELATIONS = (
    ("is_a", "hypernym", "hyponym"),
    ("instance_of", "instance_hypernym", "instance_hyponym"),
    ("part_of", "holo_part", "mero_part"),
    ("member_of", "holo_member", "mero_member"),
    ("substance_of", "holo_substance", "mero_substance"),
    ("entails", "entails", "is_entailed_by"),
    ("causes", "causes", "is_caused_by"),
    ("in_topic", "domain_topic", "has_domain_topic"),
    ("in_region", "domain_region", "has_domain_region"),
    ("in_usage", "exemplifies", "is_exemplified_by"),
    ("pertains_to", "pertainym", ""),
    ("participle_of", "participle", ""),
    ("see_also", "also", ""),
    ("antonym_of", "antonym", ""),
    ("derived_from", "derivation", ""),
    ("similar_to", "similar", ""),
)
_SAME_WAY = {theirs: ours for ours, theirs, _ in _LMF_RELATIONS}
_REVERSED = {theirs: ours for ours, _, theirs in _LMF_RELATIONS if theirs}


def read_lmf(document: CheckedXml, path: str, into: Collector) -> None:
    reader = _LmfReader(into)
    try:
        for event, element in track(document.elements(), "Reading WN-LMF", every=50_000):
            match event, element.tag:
                case "start", "Lexicon" | "LexiconExtension":
                    reader.language = primary_language(element.get("language", ""))
                case "end", "LexicalEntry":
                    reader.entry(element)
                    element.clear()
                case "end", "Synset":
                    reader.synset(element)
                    element.clear()
    except KeyError as error:
        raise InputError(
            f"{path} is not valid WN-LMF: a {element.tag} {element.get('id', '')!r} lacks {error}."
        ) from None
    reader.finish(Place(path))


class _LmfReader:
    def __init__(self, into: Collector) -> None:
        self.language = ""
        self._into = into
        self._names: defaultdict[str, list[tuple[str, str, GivenName]]] = defaultdict(list)
        self._members: dict[str, list[str]] = {}
        self._synset_of: dict[str, str] = {}
        self._links: list[tuple[str, str, str]] = []

    def entry(self, element: Element) -> None:
        lemma = element.find("Lemma")
        if lemma is None:
            raise KeyError("Lemma")
        word = " ".join(lemma.attrib["writtenForm"].split())
        part = _LMF_PARTS.get(lemma.get("partOfSpeech", ""))
        forms = [form.attrib["writtenForm"] for form in element.findall("Form")] if part else []
        self._into.irregular += [
            Irregular(form.lower(), word.lower(), part or "")
            for form in forms
            if (form + word).isalpha()
        ]
        for rank, sense in enumerate(element.findall("Sense"), 1):
            id, synset = sense.attrib["id"], sense.attrib["synset"]
            counts = [(count.text or "").strip() for count in sense.findall("Count")]
            tagged = sum(int(count) for count in counts if count.isdecimal() and len(count) < 8)
            name = GivenName(LABEL, word, self.language, tagged, rank)
            self._names[synset].append((element.get("id", ""), id, name))
            self._synset_of[id] = synset
            self._relations(synset, sense.findall("SenseRelation"))

    def synset(self, element: Element) -> None:
        id = element.attrib["id"]
        entry = self._into.entries[id]
        self._members[id] = element.get("members", "").split()
        entry.part_of_speech = _LMF_PARTS.get(element.get("partOfSpeech", ""), "")
        subjects = (value for key, value in element.items() if key.endswith("}subject"))
        entry.category = element.get("lexfile") or next(subjects, "")
        for definition in element.findall("Definition"):
            entry.define(definition.text or "", definition.get("language", self.language))
        examples = (" ".join((item.text or "").split()) for item in element.findall("Example"))
        entry.examples = tuple(filter(None, (example.strip('" ') for example in examples)))
        self._relations(id, element.findall("SynsetRelation"))

    def _relations(self, source: str, elements: list[Element]) -> None:
        self._links += [(source, e.attrib["relType"], e.attrib["target"]) for e in elements]

    def finish(self, place: Place) -> None:
        for id, members in self._members.items():
            # Members are entries in some editions, and senses in others.
            order = {member: number for number, member in enumerate(members)}
            names = sorted(self._names[id], key=lambda n: order.get(n[0], order.get(n[1], 1 << 30)))
            self._into.entries[id].names += [name for _, _, name in names if name.text]
        edges: dict[tuple[str, str, str, Place], None] = {}
        for source, kind, target in self._links:
            target = self._synset_of.get(target, target)
            relation = _REVERSED.get(kind) or _SAME_WAY.get(kind) or relation_name(kind)
            if kind in _REVERSED or (relation in SYMMETRIC and target < source):
                source, target = target, source
            if source != target:
                edges[source, relation, target, place] = None
                if relation == "instance_of":
                    edges[source, "is_a", target, place] = None
        self._into.edges += edges
