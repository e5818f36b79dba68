"""The options and calls that a message mentions, as fields and routes."""

import json

from semkin.engine.messages import Call, Option, in_python

NOT_OFFERED = frozenset(
    {"snippets_from", "terms", "scheduler", "node_label", "relationship", "store", "from_ontology"}
    | {"texts", "rating", "exhaustive", "matrix_blocks", "answers"}
)
"""These name the server's files or other servers, or would let one request run without limit."""

_READ_ONLY = ("list", "measures")


def in_fields(mention: Option | Call) -> str:
    if not _is_offered(mention):
        return f"Python's {in_python(mention)}"
    if isinstance(mention, Option):
        value = "" if mention.value is None else f": {_as_json(mention.value)}"
        return f'"{mention.name}"{value}'
    route = f"{'GET' if mention.method in _READ_ONLY else 'POST'} /v1/{mention.method}"
    argument = mention.argument
    if argument is None:
        return route
    option = argument if isinstance(argument, Option) else Option("name", argument)
    return f"{route} with {in_fields(option)}"


def _is_offered(mention: Option | Call | str | None) -> bool:
    if isinstance(mention, Call):
        return mention.method not in NOT_OFFERED and _is_offered(mention.argument)
    return not (isinstance(mention, Option) and mention.name in NOT_OFFERED)


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
