"""Facts about a concept for which SKOS and plain tables have no usual place.

Exports write them under these names, each as a list of strings, and the readers take them back.
"""

import re
from collections.abc import Iterator

from semkin.engine.data.draft import Concept, Draft, Irregular
from semkin.engine.data.ontology import PARTS_OF_SPEECH
from semkin.loaders.ontologies.common.collector import Collector, Place
from semkin.loaders.ontologies.common.naming import grouped

EXTRAS = (
    "alt_ids", "examples", "part_of_speech", "lexical_field", "senses", "irregular_forms",
    "outside_parents",
)  # fmt: skip
_SENSE_COUNTS = re.compile(r"(\d{1,9})/(\d{1,9}) (.+)", re.ASCII)


def extras_of(draft: Draft) -> Iterator[tuple[Concept, dict[str, list[str]]]]:
    aliases = grouped((id, alias) for alias, id in draft.aliases.items() if id is not None)
    outside_parents = grouped(draft.outside_parents)
    # Irregular forms belong to no concept, so they are dealt out among the first few.
    share = -(-len(draft.irregular) // len(draft.concepts))
    for number, concept in enumerate(draft.concepts):
        values = (
            aliases.get(concept.id, []),
            concept.examples,
            [concept.part_of_speech],
            [concept.category],
            [f"{n.tagged}/{n.rank} {n.text}" for n in concept.names if n.tagged or n.rank],
            list(map(" ".join, draft.irregular[number * share : (number + 1) * share])),
            outside_parents.get(concept.id, []),
        )
        extras = zip(EXTRAS, values, strict=True)
        yield concept, {name: items for name, items in extras if any(items)}


def read_extra(extra: str, value: str, id: str, into: Collector) -> None:
    """Take back one value, once the concept has its names."""
    entry = into.entries[id]
    match extra, value.split():
        case "alt_ids", _:
            into.aliases[value] = id
        case "outside_parents", _:
            into.relate(id, "is_a", value, Place(extra))
        case "examples", [_, *_] as words:
            entry.examples += (" ".join(words),)
        case "part_of_speech", [letter] if letter in PARTS_OF_SPEECH:
            entry.part_of_speech = letter
        case "lexical_field", _:
            entry.category = value
        case "senses", _ if sense := _SENSE_COUNTS.fullmatch(value):
            for place, name in enumerate(entry.names):
                if name.text == sense[3] and not (name.tagged or name.rank):
                    entry.names[place] = name._replace(tagged=int(sense[1]), rank=int(sense[2]))
                    break
        case "irregular_forms", [form, base, part] if part in PARTS_OF_SPEECH:
            into.irregular.append(Irregular(form, base, part))
