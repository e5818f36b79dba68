"""Tables, outlines, nested JSON and graphs."""

import json
import re

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semkin.engine.errors import InputError
from semkin.loaders.ontologies.tabular.codes import parents_by_code

ANIMALS = ["cat>mammal", "dog>mammal", "fish>animal", "mammal>animal"]
EDGES = [edge.split(">") for edge in ANIMALS]
BY_ID = "1,animal,\n2,mammal,1\n3,dog,2\n4,cat,2\n5,fish,1\n"
ROUTES = "animal,mammal,dog\nanimal,mammal,cat\nanimal,fish,\n"
PATHS = "animal > mammal > dog\nanimal > mammal > cat\nanimal > fish\n"
DOTTED = "1,animal\n1.1,mammal\n1.1.1,dog\n1.1.2,cat\n1.10,fish\n"
OUTLINE = "animal\n  mammal\n    dog\n    cat\n  fish\n"
CHILD_PARENT = "".join(f"{child},{parent}\n" for child, parent in EDGES)


def node(name, *children, key="children"):
    return {"name": name, key: list(children)} if children else {"name": name}


SAME_ANIMALS = [
    ("a.csv", "child,parent\n" + CHILD_PARENT),
    ("a.csv", "Parent;Child\r\n" + "".join(f"{parent};{child}\r\n" for child, parent in EDGES)),
    ("a.csv", "Term,Broader term\nanimal,\n" + CHILD_PARENT),
    ("a.csv", "Beast,Parent\n" + CHILD_PARENT),
    ("a.csv", "category,parent category\n" + CHILD_PARENT),
    ("a.csv", "id,child,parent\n" + "".join(f"{n},{a},{b}\n" for n, (a, b) in enumerate(EDGES))),
    ("a.txt", "child\tparent\n" + CHILD_PARENT.replace(",", "\t")),
    ("a.csv", "subject,predicate,object\n" + CHILD_PARENT.replace(",", ",subClassOf,")),
    ("a.csv", "id,label,parent\n" + BY_ID),
    ("a.csv", "Our zoo,,\n,,\nID,Name,Parent ID\n" + BY_ID + ",,\n"),
    ("a.csv", "beast_id,beast_name,parent_beast_id\n" + BY_ID.replace(",\n", ",NULL\n")),
    ("a.csv", "id,name,parentId\n" + BY_ID.replace(",1\n", ",1.0\n").replace(",\n", ",0\n")),
    ("a.csv", "id,name,parent\n" + BY_ID.replace(",2\n", ",Mammal \n")),
    ("a.csv", "id,name,parent\n" + BY_ID + "id,name,parent\n"),
    ("a.csv", "taxno,description,parent\n" + BY_ID),
    ("a.csv", "id,english,parent,state\n" + BY_ID.replace("\n", ",active\n")),
    ("a.csv", "code,name,group,type\n" + DOTTED.replace("\n", ",zoo,live\n")),
    (
        "a.csv",
        "Segment,Segment Title,Family Title,Class Title\n" + re.sub("(?m)^a", "10,a", ROUTES),
    ),
    ("a.txt", re.sub(r"(.*(...))\n", r"id/\2  : \1\n", PATHS)),
    ("a.csv", "Level 1,Level 2,Level 3\n" + ROUTES),
    ("a.csv", "L1,L2,L3\nanimal,mammal,dog\nANIMAL,Mammal.,cat\nａｎｉｍａｌ,fish,\n"),
    ("a.csv", "L1,L2,L3\nanimal,,\n,mammal,\n,,dog\n,,cat\n,fish,\n"),
    ("a.csv", "Tier 1,Tier 2,Tier 3\nanimal,mammal,dog\n,,cat\n,fish\n"),
    ("a.csv", "Category,Subcategory,Sub-subcategory\n" + ROUTES),
    ("a.csv", "category,subcategory,name\n" + ROUTES),
    ("a.csv", "kingdom,class,species\n" + ROUTES),
    ("a.csv", "level,name\n1,animal\n2,mammal\n3,dog\n3,cat\n2,fish\n"),
    ("a.txt", "# version 2\n" + PATHS),
    ("a.csv", PATHS),
    ("a.txt", "path\n" + PATHS),
    ("a.csv", "Category\n" + PATHS.replace(" ", "")),
    ("a.csv", "path,note\n" + PATHS.replace(" > ", "/").replace("\n", ",x\n")),
    ("a.csv", "name,category\ndog,animal > mammal\ncat,animal > mammal\nfish,animal\n"),
    ("a.txt", "animal\nanimal/mammal\nanimal/mammal/dog\nanimal/mammal/cat\nanimal/fish\n"),
    ("a.txt", "7 - animal > mammal > dog\n8 - animal > mammal > cat\n9 - animal > fish\n"),
    ("a.csv", "code,title\n" + DOTTED),
    ("a.csv", "id,name\n" + DOTTED),
    ("a.csv", DOTTED),
    ("a.csv", "code,description\n01,animal\n011,mammal\n0111,dog\n0112,cat\n012,fish\n"),
    ("a.csv", "code,name\n1000,animal\n1100,mammal\n1110,dog\n1120,cat\n1200,fish\n"),
    ("a.txt", OUTLINE),
    ("a.csv", OUTLINE),
    ("a.tsv", OUTLINE.replace("  ", "\t")),
    ("a.csv", "animal,,\n,mammal,\n,,dog\n,,cat\n,fish,\n"),
    ("a.md", "- animal\n  - mammal\n    * dog\n    * cat\n  - fish\n"),
    ("a.md", "# animal\n\n## mammal\n- dog\n- cat\n\n## fish\n"),
    ("a.txt", DOTTED.replace(",", " ")),
    ("a.txt", "animal\n├── mammal\n│   ├── dog\n│   └── cat\n└── fish\n"),
    ("a.json", json.dumps({"animal": {"mammal": ["dog", "cat"], "fish": {}}})),
    ("a.json", json.dumps({"animal": [{"mammal": {"dog": None, "cat": None}}, "fish"]})),
    ("a.json", json.dumps(node("animal", node("mammal", node("dog"), "cat"), node("fish")))),
    ("a.json", json.dumps([node("animal", node("mammal", "dog", "cat"), node("fish"), key="kin")])),
    ("a.json", json.dumps([{"name": child, "parent": parent} for child, parent in EDGES])),
    ("a.json", json.dumps(dict(EDGES))),
    ("a.jsonl", "\n".join(json.dumps({"child": a, "parent": b}) for a, b in EDGES)),
    ("a.json", json.dumps(nx.node_link_data(nx.DiGraph(EDGES), edges="links"))),
]


@pytest.mark.parametrize(("name", "content"), SAME_ANIMALS)
def test_every_layout_needs_no_option(load, name, content):
    loaded = load(name, content)
    assert (loaded.labelled, len(loaded.concepts)) == (ANIMALS, 5)
    assert all(": not used: " in note for note in loaded.notes.splitlines())


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("from,to\n" + CHILD_PARENT, {"child": "from", "parent": "TO"}),
        ("from,to\n" + CHILD_PARENT, {"child": "1", "parent": "2", "header": True}),
        (CHILD_PARENT, {"child": "1", "parent": "2"}),
        ("big,middle,small\n" + ROUTES, {"levels": ["big", "middle", "small"]}),
        ("nr,what,under\n" + BY_ID, {"id": "nr", "label": "what", "parent": "under"}),
    ],
)
def test_an_ambiguous_table_lists_its_columns_and_an_option_settles_it(load, content, options):
    with pytest.raises(InputError, match=f"child=... and parent=.*'{content.split(',')[0]}'"):
        load("a.csv", content)
    assert load("a.csv", content, **options).labelled == ANIMALS


@pytest.mark.parametrize("ids", [range(1, 30), [1, 2, 12, 47, 233, 580]])
@pytest.mark.parametrize("heading", ["id", "code"])
def test_numbers_are_not_mistaken_for_prefix_codes(load, ids, heading):
    content = f"{heading},name\n" + "".join(f"{id},thing {id}\n" for id in ids)
    with pytest.raises(InputError, match="flat=True"):
        load("a.csv", content)
    assert len(load("a.csv", content, flat=True).concepts) == len(ids)


@pytest.mark.parametrize(
    "expected",
    [
        "1.1>1 1.9>1 1.10>1 1.11>1",
        "01.1>01 01.11>01.1 01.12>01.1 01.2>01 01.21>01.2",
        "A00>A00-A09 A01>A00-A09 A00.1>A00",
        "311>31-33 332>31-33 3111>311",
        "1.1.>1. 1.1.5.2>1.1.",
        "10100000>10000000 10101000>10100000 10101100>10100000 10101501>10101500 "
        "10101500>10100000 10101502>10101500 10101504>10101500 10101505>10101500 "
        "10101506>10101500 10101507>10101500 10101508>10101500 10101509>10101500",
    ],
)
def test_codes(expected):
    parents = dict(edge.split(">") for edge in expected.split())
    assert parents_by_code({*parents, *parents.values()}) == parents


@given(st.sets(st.text("0129.-A", min_size=1, max_size=6), min_size=1))
def test_codes_never_lead_in_a_circle(codes):
    assert nx.is_directed_acyclic_graph(nx.DiGraph(list(parents_by_code(codes).items())))


def test_codes_keep_their_leading_zeros(load):
    assert load("a.csv", "id,name,parent\n01,a,\n001,b,01\n1,c,001\n").edges == {"001>01", "1>001"}


def test_synonyms_definitions_parents_and_languages(load):
    loaded = load(
        "a.csv",
        "id,label,Label (de),synonyms,description,parents\n"
        "p,pet,Haustier,,,\nm,mammal,,,,\n"
        'd,dog,Hund,"hound; dog, domestic",It barks.,p|m\nc,cat,,,,"p, m"\n',
    )
    assert loaded.edges == {"d>p", "d>m", "c>p", "c>m"}
    assert loaded.concepts["d"].definition == "It barks."
    assert [name[:2] for name in loaded.concepts["d"].names] == [
        ("dog", ""),
        ("Hund", "de"),
        ("dog, domestic", ""),
        ("hound", ""),
    ]


def test_synonyms_between_commas(load):
    loaded = load("a.csv", 'child,parent,synonyms\ncar,vehicle,"auto, motorcar"\n')
    assert loaded.names["car"] == ["car", "auto", "motorcar"]


def test_concepts_in_one_file_and_edges_in_another(read, write):
    edges = write("edges.csv", "child,parent\n2,1\n3,2\n4,2\n5,1\n9,1\n")
    concepts = write("concepts.csv", "id,label,note\n" + BY_ID)
    for files in (edges, concepts), (concepts, edges):
        loaded = read(*files)
        assert (loaded.labelled, len(loaded.concepts)) == (ANIMALS, 5)
        assert "edges.csv, row 6: the child '9' appears nowhere else" in loaded.notes


def test_a_relation_column(load):
    content = "child,parent,relation\nwheel,part,is_a\nwheel,car,part of\n"
    assert load("a.csv", content).edges == {"wheel>part"}
    assert load("a.csv", content, relations=["partOf"]).edges == {"wheel>part", "wheel>car"}


def test_namesakes_stay_apart(load):
    content = "Fruit > Apple\nFirm > Apple > iPhone\nFruit > Other\nFirm > Other\n"
    loaded = load("a.txt", content)
    assert loaded.edges >= {"Fruit > Apple>Fruit", "iPhone>Firm > Apple", "Firm > Other>Firm"}
    assert loaded.names["Firm > Other"] == ["Other"]
    assert "repeated_names='same'" in loaded.notes
    assert "Apple>Fruit" in load("a.txt", content, repeated_names="same").edges


def test_a_subtree_that_is_written_twice_has_two_parents(load):
    loaded = load("a.txt", "agent > person > cook\norganism > person > cook\n")
    assert loaded.edges == {"person>agent", "person>organism", "cook>person"}


def test_children_that_are_listed_apart(load):
    content = json.dumps({"animal": ["mammal", "fish"], "mammal": ["dog", "cat"]})
    assert load("a.json", content).edges == set(ANIMALS)


def test_an_id_with_two_labels_is_noted(load):
    loaded = load("a.csv", "id,label,parent\n1,top,\n2,dog,1\n2,cat,1\n")
    assert "row 4: '2' is both 'dog' and 'cat'" in loaded.notes


def test_an_acronym_is_not_the_word(load):
    assert len(load("a.csv", "child,parent\nALL,leukaemia\nall,word\n").concepts) == 4


def test_a_very_deep_outline(load):
    content = "".join(f"{' ' * depth}c{depth}\n" for depth in range(3000))
    assert load("a.txt", content).ontology.summary()["depth"] == 3000


@pytest.mark.parametrize("graph", [nx.DiGraph(EDGES), nx.DiGraph(EDGES).reverse()])
def test_a_graph_may_point_either_way(read, graph):
    assert read(graph).labelled == ANIMALS


def test_a_chain_needs_its_direction(read):
    graph = nx.DiGraph([(1, 2)])
    graph.nodes[1].update(name="one", synonyms=["unit"])
    with pytest.raises(InputError, match=r"direction='up'.*direction='down'"):
        read(graph)
    loaded = read(graph, direction="down")
    assert (loaded.edges, loaded.names["1"]) == ({"2>1"}, ["one", "unit"])


@given(st.lists(st.integers(0, 99), min_size=1, max_size=15), st.sampled_from(["\t", " ", "   "]))
def test_any_tree_reads_back_from_its_outline(read, tmp_path_factory, picks, indent):
    tree = nx.DiGraph((f"c{pick % child}", f"c{child}") for child, pick in enumerate(picks, 1))
    depths = nx.shortest_path_length(tree, "c0")
    path = tmp_path_factory.getbasetemp() / "outline.txt"
    path.write_text("\n".join(indent * depths[c] + c for c in nx.dfs_preorder_nodes(tree, "c0")))
    assert read(path).edges == {f"{child}>{parent}" for parent, child in tree.edges}


@pytest.mark.parametrize("prefix", ["", "t", "ID-"])
def test_running_ids_are_no_hierarchy(local, tmp_path, prefix):
    rows = "".join(f"{prefix}{number},thing {number}\n" for number in range(1, 120))
    (tmp_path / "things.csv").write_text(f"id,label\n{rows}")
    with pytest.raises(InputError, match="flat"):
        local.load_ontology(tmp_path / "things.csv", name="things")


def test_a_databases_null_is_no_level_and_no_synonym(load):
    levels = load("a.csv", "level1,level2,level3\n" + ROUTES.replace(",\n", ",NULL\n"))
    assert levels.labelled == ANIMALS
    keyed = load("b.csv", 'id,name,parent,synonyms\n1,value,,N/A\n2,NULL,1,"[""NaN""]"\n')
    assert keyed.names == {"1": ["value"], "2": ["NULL", "NaN"]}


def test_the_row_1_2_is_no_header_of_a_table_without_one(load):
    loaded = load("a.csv", "1,2\n3,2\n", header=False, child="1", parent="2")
    assert loaded.edges == {"1>2", "3>2"}


def test_json_lines_always_name_their_columns(load):
    with pytest.raises(InputError, match="its format names the columns"):
        load("a.jsonl", '{"child": "a", "parent": "b"}\n' * 2, header=False)


@pytest.mark.parametrize("parent", ["1,200", "1.200"])
def test_a_parent_may_have_a_mark_between_its_thousands(load, parent):
    roots = "id;name;parent\n1200;pet;\n300;toy;\n400;ball;\n300400;kite;\n"
    loaded = load("a.csv", f"{roots}7;dog;{parent}\n8;x;300,400\n")
    assert loaded.edges == {"7>1200", "8>300", "8>400"}
