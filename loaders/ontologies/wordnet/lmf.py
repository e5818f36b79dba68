"""Wordnets in WN-LMF XML, with the relation names of the WordNet database reader."""

from collections import Counter, defaultdict
from operator import itemgetter
from typing import NamedTuple
from xml.etree.ElementTree import Element

from semkin.engine.data.draft import Irregular
from semkin.engine.errors import InputError
from semkin.engine.messages import Option
from semkin.engine.progress import track
from semkin.loaders.ontologies.common.collector import LABEL, Collector, Entry, GivenName, Place
from semkin.loaders.ontologies.common.naming import (
    EQUIVALENT,
    primary_language,
    relation_name,
    tidy,
)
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
_USED_ELEMENTS = {"LexicalEntry", "Lemma", "Form", "Sense", "Count", "SenseRelation", "Synset"}
_USED_ELEMENTS |= {"SynsetRelation", "Definition", "ILIDefinition", "Example", "Requires"}
_USED_ELEMENTS |= {"Extends", "ExternalLexicalEntry", "ExternalSense", "ExternalSynset"}
_FRAMES = ("LexicalResource", "Lexicon", "LexiconExtension")
_NO_ILI = ("", "in")
"""A synset with "in" proposes a new entry in the interlingual index."""


class _Need(NamedTuple):
    place: Place
    kind: str
    """Either "Requires" or "Extends", which cannot be done without."""
    id: str
    version: str


class _Sense(NamedTuple):
    entry: str
    synset: str
    language: str
    is_added: bool
    """Whether an extension states it."""
    place: Place


class Wordnets:
    """Read each file, then `finish`: a lexicon may rest on one in another file."""

    def __init__(self, into: Collector) -> None:
        self._into = into
        self._language = self._lexicon = ""
        self._is_extension = False
        self._place = Place("")
        self._versions: dict[str, str] = {}
        self._needs: list[_Need] = []
        self._words: dict[str, tuple[str, str]] = {}
        """Each entry's lemma and part of speech."""
        self._forms: list[tuple[str, str]] = []
        self._senses: dict[str, _Sense] = {}
        self._tagged: Counter[str] = Counter()
        self._members: dict[str, list[str]] = {}
        self._additions: list[tuple[str, Entry, Place]] = []
        self._indexed: dict[str, dict[str, str]] = {}
        """For each ili, its synset in each lexicon."""
        self._links: list[tuple[str, str, str, Place]] = []

    def read(self, document: CheckedXml, path: str) -> None:
        self._place, seen = Place(path), Counter[str]()
        try:
            for event, element in track(document.elements(), "Reading WN-LMF", every=50_000):
                seen[element.tag] += event == "end"
                match event, element.tag:
                    case "start", "Lexicon" | "LexiconExtension":
                        self._lexicon = element.get("id", path)
                        self._is_extension = element.tag == "LexiconExtension"
                        self._versions[self._lexicon] = element.get("version", "")
                        self._language = primary_language(element.get("language", ""))
                    case "end", "Requires" | "Extends":
                        id = element.get("ref") or element.attrib["id"]
                        version = element.get("version", "")
                        self._needs.append(_Need(self._place, element.tag, id, version))
                    case "end", "LexicalEntry" | "ExternalLexicalEntry":
                        if examples := len(element.findall("*/Example")):
                            seen.update({"Example": -examples, "Example of a sense": examples})
                        self._entry(element)
                        element.clear()
                    case "end", "Synset" | "ExternalSynset":
                        self._synset(element)
                        element.clear()
        except KeyError as error:
            fault = f"a {element.tag} {element.get('id', '')!r} lacks {error}"
            raise InputError(f"{path} is not valid WN-LMF: {fault}.") from None
        reading = self._into.reading(path, "WN-LMF", "flat")
        for tag, count in (+seen).items():
            if tag not in _FRAMES:
                (reading.used if tag in _USED_ELEMENTS else reading.left)[tag] = count

    def _entry(self, element: Element) -> None:
        entry = element.attrib["id"]
        if element.tag == "LexicalEntry":
            if (lemma := element.find("Lemma")) is None:
                raise KeyError("Lemma")
            part = _LMF_PARTS.get(lemma.get("partOfSpeech", ""), "")
            self._words[entry] = tidy(lemma.attrib["writtenForm"]), part
        self._forms += [(entry, form.attrib["writtenForm"]) for form in element.findall("Form")]
        for sense in (*element.findall("Sense"), *element.findall("ExternalSense")):
            id = sense.attrib["id"]
            if sense.tag == "Sense":
                is_added = self._is_extension
                synset = sense.attrib["synset"]
                self._senses[id] = _Sense(entry, synset, self._language, is_added, self._place)
            counts = [(count.text or "").strip() for count in sense.findall("Count")]
            self._tagged[id] += sum(int(n) for n in counts if n.isdecimal() and len(n) < 8)
            self._relations(id, sense.findall("SenseRelation"))

    def _synset(self, element: Element) -> None:
        id, entry = element.attrib["id"], Entry()
        entry.part_of_speech = _LMF_PARTS.get(element.get("partOfSpeech", ""), "")
        entry.category = element.get("lexfile") or _dublin_core(element, "subject")
        for definition in element.findall("Definition"):
            entry.define(definition.text or "", definition.get("language", self._language))
        if not entry.definitions:
            entry.define(element.findtext("ILIDefinition", ""), "en")
        examples = (" ".join((item.text or "").split()) for item in element.findall("Example"))
        entry.examples = tuple(filter(None, (example.strip('" ') for example in examples)))
        self._relations(id, element.findall("SynsetRelation"))
        if element.tag == "ExternalSynset":
            self._additions.append((id, entry, self._place))
            return
        self._into.entries[id].absorb(entry)
        self._members[id] = element.get("members", "").split()
        if (ili := element.get("ili", "").strip()) not in _NO_ILI:
            first = self._indexed.setdefault(ili, {}).setdefault(self._lexicon, id)
            if first != id:
                message = f"{first!r} and {id!r} share the ili {ili}; only the first joins by it."
                self._into.note(self._place, message, "repeated ilis")

    def _relations(self, source: str, elements: list[Element]) -> None:
        for element in elements:
            kind = element.attrib["relType"]
            kind = (kind == "other" and _dublin_core(element, "type")) or kind
            self._links.append((source, kind, element.attrib["target"], self._place))

    def finish(self, is_flat: bool) -> None:
        """Unless `is_flat`, a lexicon must have a hierarchy, or the lexicon that it requires."""
        self._check_needs(is_flat)
        into = self._into
        for id, entry, place in self._additions:
            if id in self._members:
                into.entries[id].absorb(entry)
            else:
                into.note(place, f"the synset {id!r} appears nowhere else.", "missing synsets")
        self._name_synsets()
        for entry_id, form in self._forms:
            word, part = self._words.get(entry_id, ("", ""))
            if part and (form + word).isalpha():
                into.irregular.append(Irregular(form.lower(), word.lower(), part))
        edges: dict[tuple[str, str, str, Place], None] = {}
        synset_of = {id: sense.synset for id, sense in self._senses.items()}
        for start, kind, end, place in self._links:
            source, target = synset_of.get(start, start), synset_of.get(end, end)
            relation = _REVERSED.get(kind) or _SAME_WAY.get(kind) or relation_name(kind)
            if kind in _REVERSED or (relation in SYMMETRIC and target < source):
                source, target = target, source
            if source != target:
                edges[source, relation, target, place] = None
                if relation == "instance_of":
                    edges[source, "is_a", target, place] = None
        into.edges += edges
        for first, *others in map(dict.values, self._indexed.values()):
            into.edges += [(first, EQUIVALENT, id, self._place) for id in others]

    def _check_needs(self, is_flat: bool) -> None:
        has_hierarchy = is_flat or any(
            link[1].endswith(("hypernym", "hyponym")) for link in self._links
        )
        for place, kind, id, version in self._needs:
            needs = f"{kind.lower()} the lexicon {id} {version}".strip()
            if id not in self._versions:
                fault = f"it {needs}, which is not among the files. Give that file too"
                if kind == "Extends":
                    raise InputError(f"{place}: {fault}.")
                if not has_hierarchy:
                    flat = Option("flat", True)
                    raise InputError(f"{place}: {fault}, or ", flat, " to go without a hierarchy.")
                self._into.note(place, f"{fault}.")
            elif version and version != self._versions[id]:
                self._into.note(place, f"it {needs}, and was given {self._versions[id]}.")

    def _name_synsets(self) -> None:
        names: defaultdict[str, list[tuple[int, GivenName]]] = defaultdict(list)
        ranks: Counter[str] = Counter()
        # What an extension adds comes after the lexicon's own senses and lemmas.
        for id, sense in sorted(self._senses.items(), key=lambda item: item[1].is_added):
            ranks[sense.entry] += 1
            if sense.synset not in self._members or sense.entry not in self._words:
                message = f"the synset or entry of the sense {id!r} appears nowhere else."
                self._into.note(sense.place, message, "senses that are skipped")
            elif word := self._words[sense.entry][0]:
                # Members are entries in some editions, and senses in others.
                members = self._members[sense.synset]
                order = next((members.index(m) for m in (sense.entry, id) if m in members), 1 << 30)
                name = GivenName(LABEL, word, sense.language, self._tagged[id], ranks[sense.entry])
                names[sense.synset].append((order, name))
        for id, found in names.items():
            self._into.entries[id].names += [name for _, name in sorted(found, key=itemgetter(0))]


def _dublin_core(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith("}" + name)), "")
