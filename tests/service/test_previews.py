"""What the page is told of a file before it is loaded."""

import json

import pytest

from semkin.api.previews import likely_kind
from semkin.loaders.tables.table import PREVIEWED_ROWS

PROSE = "It was late when the ship came in, and nobody on the quay had thought to bring a lamp. "


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.csv", "id,name,parent\n1,tree,\n2,oak,1", "ontology"),
        ("a.csv", "code,title\n1,Farming\n11,Crops\n12,Cattle\n111,Wheat", "ontology"),
        ("a.csv", "category,subcategory\nTools,Saws\nTools,Drills", "ontology"),
        ("a.csv", "id,name,category,price\n1,Saw,Tools,9\n2,Drill,Tools,80", "collection"),
        ("a.csv", "id,text\n1,My card is lost\n2,No parcel came", "collection"),
        ("a.obo", "[Term]\nid: A:1", "ontology"),
        ("a.json", '{"graphs": []}', "ontology"),
        ("a.json", '[{"id": 1, "text": "No parcel came"}]', "collection"),
        ("a.txt", "Tools\n  Saws\n  Drills", "ontology"),
        ("a.txt", "My card is lost\nNo parcel came", "collection"),
        ("a.txt", f"{PROSE}\n\n{PROSE}", "corpus"),
        ("a.csv", "", "collection"),
    ],
)
def test_the_likely_kind(tmp_path, name, content, kind):
    (tmp_path / name).write_text(content)
    assert likely_kind(tmp_path / name) == kind


def preview(service, content, kind, **options):
    data = {"kind": kind, "options": json.dumps(options)}
    files = {"file": ("mine.csv", content)}
    return service.client.post("/v1/page/files/preview", files=files, data=data)


def test_a_preview_reads_only_the_first_rows(service):
    rows = ["text,year", *["A guitar,2020"] * PREVIEWED_ROWS, "too,many,cells"]
    seen = preview(service, "\n".join(rows), "corpus").json()
    assert (seen["roles"], seen["problem"]) == (["text", None], None)


def test_a_preview_names_the_file_as_the_client_does(service):
    seen = preview(service, "a,b\n1,2", "collection", text=["c"]).json()
    assert seen["problem"].startswith("mine.csv: there is no column 'c'")
    assert seen["columns"] == ["a", "b"]
    assert preview(service, "", "ontology").json()["problem"].startswith("mine.csv is empty")
    assert preview(service, "a", "corpus", snippets_from="x").status_code == 422
    assert not list(service.scratch.rglob("upload-*"))
