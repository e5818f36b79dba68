"""Each interface words a message's options and calls in its own terms."""

import ast
import inspect
import re
from collections import defaultdict
from dataclasses import fields
from pathlib import Path

import pytest
import typer

from semkin.api import Semkin, collections, corpora, evaluating, ontologies, scoring
from semkin.api.cli.base import app
from semkin.api.cli.wording import SETTING_NAMES, in_flags
from semkin.api.grading import evaluate_match
from semkin.api.http.app import create_app
from semkin.api.http.wording import in_fields
from semkin.api.matching import MatchOptions
from semkin.engine.messages import Call, Option
from semkin.loaders.ontologies.common.options import OntologyOptions

ROOT = Path(__file__).parent.parent


def modules(*folders):
    for folder in folders:
        for path in sorted((ROOT / folder).rglob("*.py")):
            yield path.relative_to(ROOT), ast.parse(path.read_text())


def nodes_below_the_interfaces():
    for path, module in modules("engine", "loaders", "cypher", "api"):
        if path.parts[:2] not in (("api", "cli"), ("api", "http")):
            yield from ((path, node) for node in ast.walk(module))


def mention_in(node):
    """The option or call that a node makes, if its name is written out. Values are left out."""
    kind = getattr(getattr(node, "func", None), "id", None)
    if kind not in ("Option", "Call") or not isinstance(node.args[0], ast.Constant):
        return None
    name = node.args[0].value
    return Option(name) if kind == "Option" else Call(name, mention_in(node.args[-1]))


@pytest.fixture(scope="module")
def mentions():
    found = {mention_in(node) for _, node in nodes_below_the_interfaces()} - {None}
    assert {Option("replace"), Call("drop")} <= found
    return [(m.method, m.argument) if isinstance(m, Call) else (None, m) for m in found]


def test_nothing_below_the_interfaces_names_a_flag_or_a_command():
    naming = [
        f"{path}:{node.lineno}"
        for path, node in nodes_below_the_interfaces()
        if isinstance(node, ast.Constant)
        and isinstance(node.value, str)
        and re.search(r"(?<![\w<!-])--[a-z]|\bsemkin [a-z]|/v1/", node.value)
    ]
    assert naming == []


def test_what_is_mentioned_exists_in_python(mentions):
    methods = dict(inspect.getmembers(Semkin, inspect.isfunction))
    delegates = [corpora.load_corpus, collections.load_collection, ontologies.load_ontology]
    takers = [*methods.values(), *delegates, evaluating.evaluate, scoring._new_scoring]
    takers += [MatchOptions, evaluate_match]
    keywords = {name for taker in takers for name in inspect.signature(taker).parameters}
    keywords |= {*SETTING_NAMES, *(field.name for field in fields(OntologyOptions))}
    for method, option in mentions:
        assert method is None or method in methods
        assert option is None or option.name in keywords


def test_what_is_mentioned_exists_on_the_command_line(mentions):
    root = typer.main.get_command(app)
    commands = root.commands | {f"load {n}": c for n, c in root.commands["load"].commands.items()}
    flags = {name: {flag for p in c.params for flag in p.opts} for name, c in commands.items()}
    for method, option in mentions:
        name = method and in_flags(Call(method)).strip("`").removeprefix("semkin ")
        offered = flags[name] if name else set().union(*flags.values())
        assert option is None or in_flags(option).split()[0] in {*offered, "Python's"}


def test_what_is_mentioned_exists_over_http(mentions, tmp_path):
    document = create_app(str(tmp_path), None, tmp_path).openapi()
    routes = {f"{verb.upper()} {path}" for path, ways in document["paths"].items() for verb in ways}
    offered = {
        f'"{field}"'
        for name, schema in document["components"]["schemas"].items()
        if name.endswith(("Request", "Upload"))
        for field in schema["properties"]
    }
    for method, option in mentions:
        if method and not (route := in_fields(Call(method))).startswith("Python's"):
            assert route in routes
        if option:
            assert (in_fields(option) in offered) != in_fields(option).startswith("Python's")


def test_no_type_name_of_the_interfaces_is_defined_twice():
    places = defaultdict(list)
    for path, module in modules("api", "engine"):
        for node in module.body:
            named = node.targets[0] if isinstance(node, ast.Assign) else node
            name = node.name if isinstance(node, ast.ClassDef) else getattr(named, "id", "")
            if re.fullmatch(r"_?[A-Z]\w*[a-z]\w*", name):
                places[name].append(str(path))
    twice = {name: at for name, at in places.items() if len(at) > 1 and at[0].startswith("api")}
    assert twice == {}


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
