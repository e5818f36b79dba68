"""Plain text: an indented, numbered or Markdown outline, or one A > B > C path a line."""

import re

from semkin.loaders.ontologies.common import headings
from semkin.loaders.ontologies.common.collector import Collector, Place
from semkin.loaders.ontologies.common.name_tree import ARROW, NameTree, Node, path_separator
from semkin.loaders.ontologies.common.options import OntologyOptions
from semkin.loaders.tables.reader import column_key

_ITEM = re.compile(
    r"(?P<indent>[\s│├└─]*+)(?:(?P<heading>#{1,6})\s|(?P<bullet>-+|\*+|[+•◦▪·])\s"
    r"|(?P<number>\d+(?:\.\d+)++\.?|\d+[.)])\s)?+\s*+(?P<name>.*)",
    re.DOTALL,
)
_NUMBERED_PATH = re.compile(r"(\d+(?= - |[,;\t])|\S++(?= ++: ))(?: - |[,;\t]| ++: )(.+)")
_RULE = re.compile(r"[\s\-=*_,;│]*|```\w*")

Lines = list[tuple[int, str]]
OutlineLine = tuple[int, tuple[int, ...], str]
"""A line's number, a depth that can be compared with the others, and its name."""


def read_lines(text: str, path: str, options: OntologyOptions, into: Collector) -> bool:
    """Read the text if it is an outline or a list of paths, and say whether it was."""
    lines = [(n, line.rstrip()) for n, line in enumerate(text.split("\n"), 1)]
    lines = [(number, line) for number, line in lines if not _RULE.fullmatch(line)]
    uncommented = [(number, line) for number, line in lines if not line.startswith("#")]
    tree = NameTree()
    if 3 * sum(bool(ARROW.search(line)) for _, line in uncommented) >= max(len(uncommented), 1):
        layout, used = "paths", _add_paths(uncommented, path, tree)
    else:
        is_markdown = path.lower().endswith(".md") or any(s.startswith("## ") for _, s in lines)
        items = _items(lines if is_markdown else uncommented)
        # A stray space before a row does not make a table an outline.
        is_table = any(all(mark in name for _, _, name in items) for mark in ",;\t")
        if len({depth for _, depth, _ in items}) > 1 and (is_markdown or not is_table):
            layout, used = "an outline", len(items)
            _add_outline(items, path, tree)
        elif _has_other_paths([line for _, line in uncommented]):
            layout, used = "paths", _add_paths(uncommented, path, tree)
        else:
            return False
    tree.number(into, options.repeated_names)
    reading = into.reading(path, layout, "repeated_names")
    reading.used["lines"] = used
    if used < len(lines):
        reading.left["comments and headings"] = len(lines) - used
    return True


def _has_other_paths(lines: list[str]) -> bool:
    """Paths such as animal/dog, told from a table by having lines that begin other lines."""
    if step := path_separator(lines):
        routes = {tuple(step.split(line)) for line in lines}
        return 2 * sum(route[:-1] in routes for route in routes) >= len(routes)
    return False


def _add_paths(lines: Lines, path: str, tree: NameTree) -> int:
    """Returns how many lines are paths."""
    (_, first), *rest = lines
    if column_key(first) in headings.KNOWN and not any(line.startswith(first) for _, line in rest):
        lines = rest  # A heading, such as "path".
    numbered = [_NUMBERED_PATH.fullmatch(line) for _, line in lines]
    has_ids, step = all(numbered), path_separator([line for _, line in lines]) or ARROW
    for (number, line), match in zip(lines, numbered, strict=True):
        id, route = match.groups() if match and has_ids else ("", line)
        if names := [name.strip() for name in step.split(route) if name.strip()]:
            tree.add_path(names, Place(path, "line", number), id)
    return len(lines)


def _items(lines: Lines) -> list[OutlineLine]:
    items: list[OutlineLine] = []
    # Above 1.1 and 1.2, a bare 1 is numbering too.
    is_numbered = all(re.match(r"\s*\d[\d.]*\s", line) for _, line in lines)
    for number, line in lines:
        line = re.sub(r"^(\s*\d+)(?=\s)", r"\1.", line) if is_numbered else line
        if (item := _ITEM.fullmatch(line)) and item["name"]:
            indent = len(item["indent"].expandtabs(4))
            steps = len(item["bullet"] or "") + len(re.findall(r"\d+", item["number"] or ""))
            depth = (0, len(item["heading"])) if item["heading"] else (1, indent, steps)
            items.append((number, depth, item["name"].removesuffix(":") or item["name"]))
    return items


def _add_outline(items: list[OutlineLine], path: str, tree: NameTree) -> None:
    above: list[tuple[tuple[int, ...], Node]] = []
    for number, depth, name in items:
        while above and above[-1][0] >= depth:
            above.pop()
        node = tree.add(above[-1][1] if above else None, name, Place(path, "line", number))
        above.append((depth, node))
