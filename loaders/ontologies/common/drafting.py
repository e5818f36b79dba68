"""From all that the readers collected to one `Draft`."""

from collections import Counter
from collections.abc import Iterator

from semkin.engine.data.draft import Concept, Draft, Name
from semkin.engine.errors import InputError, offer
from semkin.loaders.ontologies.common.appending import add_stored
from semkin.loaders.ontologies.common.collector import LOOSE, Collector
from semkin.loaders.ontologies.common.equivalence import join_equivalents, join_namesakes
from semkin.loaders.ontologies.common.linking import link
from semkin.loaders.ontologies.common.naming import primary_language
from semkin.loaders.ontologies.common.options import OntologyOptions
from semkin.loaders.ontologies.common.reading import report


def drafted(found: Collector, options: OntologyOptions, stored: Draft | None = None) -> Draft:
    """What was found is added to `stored`, if there is one.

    Otherwise, with a language, only a concept that has no name in it keeps a name in another.
    """
    draft = Draft(irregular=found.irregular)
    report(found.readings, options, draft)
    if options.repeated_names == "same":
        join_namesakes(found)
    if stored:
        draft.language = stored.language
        kept = add_stored(stored, found, options.language and _language_code(options.language))
    for id in found.retired:
        found.entries.pop(id, None)
    join_equivalents(found, kept if stored else ())
    if not stored:
        draft.language = _main_language(found, options.language)
    draft.concepts = list(_concepts(found, draft, only=bool(options.language) and not stored))
    replaced = {id: new for id, new in found.retired.items() if new}
    aliases = found.retired | found.aliases | replaced
    draft.aliases = {alias: id for alias, id in aliases.items() if alias not in found.entries}
    link(found, draft)
    draft.notes[:0] = found.notes
    return draft


def _language_code(chosen: str) -> str:
    tag = primary_language(chosen)
    if not (tag.isascii() and tag.isalpha() and len(tag) in (2, 3)):
        raise InputError(f"{chosen!r} is not a language code. Give one such as de or fr.")
    return tag


def _main_language(found: Collector, chosen: str | None) -> str:
    reach: Counter[str] = Counter()
    for entry in found.entries.values():
        for tag in {name.language for name in entry.names}:
            reach[tag] += 1
    if chosen is not None:
        tag = _language_code(chosen)
        if reach and not reach[tag] and not reach[""]:
            raise InputError(f"No name is in {chosen!r}. {offer(tag, sorted(reach))}")
        return tag
    untagged = reach.pop("", 0)
    commonest = max(sorted(reach), key=reach.__getitem__, default="en")
    has_english = 2 * (reach["en"] + untagged) >= reach[commonest]
    return found.language or ("en" if has_english else commonest)


def _concepts(found: Collector, draft: Draft, only: bool) -> Iterator[Concept]:
    main = draft.language
    exact = {
        name.text.casefold()
        for entry in found.entries.values()
        for name in entry.names
        if name.kind != LOOSE
    }

    def order(tag: str) -> tuple[bool, bool, str]:
        is_main = tag == main or not (tag or only)
        return (False, False, "") if is_main else (True, tag not in ("", "en"), tag)

    untranslated = ceded = 0
    for id, entry in found.entries.items():
        given = entry.names
        if len(given) > 1:
            given = [n for n in given if n.kind != LOOSE or n.text.casefold() not in exact]
            if len(given) < len(entry.names):
                own = {name.text.casefold() for name in given}
                ceded += sum(name.text.casefold() not in own for name in entry.names)
            given.sort(key=lambda name: (order(name.language), name.kind))
        if only and given:
            untranslated += given[0].language not in ("", main)
            given = [name for name in given if name.language in ("", main)] or given[:1]
        names = [Name(n.text, "" if n.language == main else n.language, *n[3:]) for n in given]
        _, text = min(entry.definitions, key=lambda d: order(d[0]), default=("", ""))
        distinct = list(dict.fromkeys(names))
        yield Concept(
            id, distinct, text, list(entry.examples), entry.part_of_speech, entry.category
        )
    if untranslated:
        draft.notes.append(f"{untranslated:,} concepts have no name in {main!r} and keep one.")
    if ceded:
        draft.notes.append(f"Inexact synonyms skipped for naming another concept: {ceded:,}.")
