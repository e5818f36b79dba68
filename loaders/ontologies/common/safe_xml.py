"""XML that is checked before any parser expands its entities. Nothing outside it is read."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from xml.etree.ElementTree import Element, XMLPullParser
from xml.parsers import expat
from xml.sax.saxutils import escape

from semkin.engine.errors import LimitError
from semkin.loaders.files import malformed

LONGEST_ENTITY = 1000
MOST_ENTITIES = 10_000
DEEPEST_XML = 5000
_REFERENCE = re.compile(r"&([^\s&;#]+);")
_PREDEFINED = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}


class CheckedXml(NamedTuple):
    root: str
    """The root element's name, without its namespace."""
    content: bytes
    """Well-formed UTF-8 whose entities are short and plain, with its lines where they were."""

    def elements(self) -> Iterator[tuple[str, Element]]:
        """Each "start" and "end" of an element, whose tag has lost its namespace."""
        parser: XMLPullParser[Element] = XMLPullParser(("start", "end"))
        for start in range(0, len(self.content), 1 << 16):
            parser.feed(self.content[start : start + (1 << 16)])
            for event, element in parser.read_events():  # type: ignore[misc]
                assert isinstance(element, Element)
                element.tag = element.tag.rpartition("}")[2]
                yield event, element


def declared_encoding(start: bytes) -> str | None:
    """The encoding that a document names, unless its first bytes settle it anyway."""
    match = re.match(rb"""<\?xml[^>]*encoding=["']([\w-]+)""", start)
    name = match[1].decode().lower() if match else ""
    with suppress(LookupError):
        if name.startswith(("iso-", "windows-", "latin", "koi", "shift", "euc", "gb", "big5")):
            return codecs.lookup(name).name
    return None


def checked_xml(text: str, path: str) -> CheckedXml:
    content = text.lstrip().encode()
    entities: dict[str, str] = {}
    start = depth = 0
    root = ""
    parser = expat.ParserCreate("utf-8", " ")

    def refuse(what: str) -> LimitError:
        return LimitError(f"{path}, line {parser.CurrentLineNumber}: {what}.")

    def declare(name: str, is_parameter: bool, value: str | None, *_: str | None) -> None:
        if value is None or is_parameter:
            raise refuse(f"the entity {name!r} refers to another file or DTD. Write it out in full")
        known = _PREDEFINED | entities
        if len(value) <= LONGEST_ENTITY:
            if unknown := set(_REFERENCE.findall(value)) - known.keys():
                raise refuse(f"the entity {min(unknown)!r} is used before it is declared")
            value = _REFERENCE.sub(lambda match: known[match[1]], value)
        if len(value) > LONGEST_ENTITY or len(entities) >= MOST_ENTITIES:
            raise refuse(
                f"XML entities are limited to {MOST_ENTITIES:,} of {LONGEST_ENTITY:,} characters "
                "each. Save the file without them"
            )
        entities[name] = value

    def enter(name: str, _: object) -> None:
        nonlocal root, start, depth
        if not root:
            root, start = name.rpartition(" ")[2], parser.CurrentByteIndex
        depth += 1
        if depth > DEEPEST_XML:
            raise refuse(f"elements nest over {DEEPEST_XML:,} deep. Save the file as Turtle")

    def leave(_: str) -> None:
        nonlocal depth
        depth -= 1

    def skip(name: str, _: object) -> None:
        raise refuse(f"the entity {name!r} is not declared in the file. Write it out in full")

    parser.EntityDeclHandler, parser.SkippedEntityHandler = declare, skip
    parser.StartElementHandler, parser.EndElementHandler = enter, leave
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        fault = f"not valid XML ({expat.ErrorString(error.code)})"
        raise malformed(f"{path}, line {error.lineno}", fault) from None
    # Parsers disagree on odd declarations, so the next one sees only those that were checked.
    declarations = "".join(
        f'<!ENTITY {name} "{escape(value, {chr(34): "&quot;", "%": "&#37;"})}">'
        for name, value in entities.items()
    )
    prolog = f"<!DOCTYPE root [{declarations}]>" + "\n" * content.count(b"\n", 0, start)
    return CheckedXml(root, prolog.encode() + content[start:])
