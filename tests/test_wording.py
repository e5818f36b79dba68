"""Each interface words a message's options and calls in its own terms."""

import pytest

from semkin.api.cli.wording import in_flags
from semkin.api.http.wording import in_fields
from semkin.engine.messages import Call, Option


@pytest.mark.parametrize(
    ("mention", "flags", "fields"),
    [
        (Option("replace", True), "--replace", '"replace": true'),
        (Option("header", False), "--no-header", '"header": false'),
        (Option("repeated_names"), "--repeated-names", '"repeated_names"'),
        (Option("relations", "part of"), "--relation 'part of'", '"relations": "part of"'),
        (Option("ic", "seco"), "--set ic=seco", '"ic": "seco"'),
        (Option("exhaustive", True), "--exhaustive", "Python's exhaustive=True"),
        (Call("list"), "`semkin list`", "GET /v1/list"),
        (Call("drop", "pets"), "`semkin drop pets`", 'POST /v1/drop with "name": "pets"'),
        (
            Call("load_corpus", Option("snippets_from")),
            "`semkin load corpus --snippets-from`",
            "Python's load_corpus(snippets_from=...)",
        ),
    ],
)
def test_spellings(mention, flags, fields):
    assert (in_flags(mention), in_fields(mention)) == (flags, fields)
