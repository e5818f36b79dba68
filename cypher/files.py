"""The queries and other texts that are packed beside the code."""

import re
from functools import cache
from importlib.resources import files

FOLDER = files(__package__)


@cache
def query(name: str) -> str:
    """The text of `queries/<name>.cypher`, with each query that a `/* folder/name */` names."""
    text = FOLDER.joinpath(f"queries/{name}.cypher").read_text(encoding="utf-8")
    return re.sub(r"/\* (\w+/\w+) \*/", lambda part: query(part[1]), text)


def enclosed(outer: str, inner: str) -> str:
    """One query, with another in the place that it marks."""
    return query(outer).replace("/* inner query */", query(inner))
