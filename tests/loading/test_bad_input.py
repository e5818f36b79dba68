import json
import socket

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semkin.engine.errors import InputError, LimitError
from tests.loading.documents import CARS, LMF

RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">{}</rdf:RDF>'
CLASS = '<Class xmlns="http://www.w3.org/2002/07/owl#" rdf:about="http://example.org/{}"/>'
LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
SORTED_OBO = "".join(
    f'[Term]\nid: X:{n:03}\nname: term {n}\ndef: "Text." []\nis_a: X:{(n * 37 + 1) % 100:03}\n\n'
    for n in range(100)
)
SAMPLES = CARS | {"a.xml": LMF, "a.csv": 'id,name,parent\n1,"a, b",\n2,c,1\n', "a.txt": "a\n b\n"}
SAMPLES |= {"b.json": '{"name": "a", "children": [{"id": 1, "label": {"de": "b"}}]}'}


@pytest.mark.parametrize("name", [*SAMPLES, "a.xlsx", "a.obo.gz"])
@pytest.mark.parametrize(
    "content",
    [
        "",
        " \n\n",
        "<!DOCTYPE html>\n<html><body>Not found</body></html>",
        '{"message": "Not Found"}',
        "Dear reader,\nthis is a letter, not an ontology.\n",
        b"%PDF-1.4\n" + bytes(range(256)),
    ],
    ids=["empty", "blank", "web page", "other JSON", "prose", "binary"],
)
def test_a_file_that_is_no_ontology(load, name, content):
    with pytest.raises(InputError, match=name) as error:
        load(name, content)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    "name", [name for name in SAMPLES if name[2:] not in ("obo", "txt", "csv")]
)
def test_a_cut_file(load, name):
    with pytest.raises(InputError, match="whole copy"):
        load(name, SAMPLES[name][: len(SAMPLES[name]) * 2 // 3])


def test_obo_cut_anywhere_in_a_stanza(load):
    start = SORTED_OBO.index("[Term]\nid: X:050")
    for end in range(start, start + 64):
        with pytest.raises(InputError, match="whole copy"):
            load("a.obo", SORTED_OBO[:end])
    assert len(load("a.obo", SORTED_OBO.strip()).concepts) == 100


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"<!DOCTYPE r [{LAUGHS}]>" + RDF.format(CLASS.format("&e12;")), "entities are limited"),
        (f"<!DOCTYPE r [{LAUGHS}]>" + RDF.format(""), "entities are limited"),
        ('<!DOCTYPE r [<!ENTITY e SYSTEM "other.txt">]>' + RDF.format("&e;"), "another file"),
        (RDF.format("<a>" * 9000 + "</a>" * 9000), "nest over"),
        ("[" * 9000 + "]" * 9000, "levels deep"),
        ("<a:a> <a:a> " + "<<( <a:a> <a:a> " * 9000, "quotes triples"),
        (json.dumps({"@context": {f"t{n}": f"t{n + 1}:x" for n in range(900)}}), "JSON-LD terms"),
    ],
    ids=["expansion", "unused", "external", "deep XML", "deep JSON", "deep Turtle", "context"],
)
def test_limits(load, content, message):
    with pytest.raises(LimitError, match=message):
        load("a.owl", content)


def test_only_checked_entities_reach_the_rdf_parser(load):
    doctype = f'<!DOCTYPE r [<!ENTITY a "Wine"><!ENTITY b "Red&a;"><!-- {LAUGHS} -->]>'
    loaded = load("a.rdf", doctype + RDF.format(CLASS.format("&b;")))
    assert [*loaded.concepts] == ["http://example.org/RedWine"]


def test_nothing_is_fetched(load, local):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"127.0.0.1:{server.getsockname()[1]}"
        for name in ("a.obo", "a.owx", "a.ttl", "a.rdf", "a.jsonld"):
            notes = load(name, CARS[name].replace("127.0.0.1:9", address)).notes
            assert f"the import of http://{address}/other.obo was not followed" in notes
        assert load("a.xml", LMF.replace("127.0.0.1:9", address)).concepts
        with pytest.raises(InputError, match="nothing is ever fetched"):
            load("a.jsonld", f'{{"@context": "http://{address}/", "@id": "a"}}')
        with pytest.raises(InputError, match="Download the file"):
            local.load_ontology(f"http://{address}/a.obo", name="a")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@settings(max_examples=200)
@given(st.sampled_from(sorted(SAMPLES)), st.data())
def test_a_damaged_file_loads_or_gets_one_line(read, tmp_path_factory, name, data):
    content = SAMPLES[name]
    start = data.draw(st.integers(0, len(content)))
    patch = data.draw(st.text('a1 \n"<>[]{}:,\\', max_size=3))
    path = tmp_path_factory.getbasetemp() / name
    path.write_text(content[:start] + patch + content[start + data.draw(st.integers(0, 40)) :])
    try:
        message = read(path).ontology.language
    except InputError as error:
        message = str(error)
    assert message
    assert "\n" not in message
