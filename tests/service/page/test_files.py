"""The files that are read and written for the page."""

import json

import pytest

from semkin.api.http import limits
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
        ("a.csv", "id,label" + "".join(f"\nt{n},Fault {n}" for n in range(1, 150)), "collection"),
        ("a.csv", "id,name,parent,notes\n1,tree,,Tall\n2,oak,1,Old", "ontology"),
        ("a.obo", "[Term]\nid: A:1", "ontology"),
        ("a.json", '{"graphs": []}', "ontology"),
        ("a.json", '[{"id": 1, "text": "No parcel came"}]', "collection"),
        ("a.txt", "Tools\n  Saws\n  Drills", "ontology"),
        ("a.txt", "My card is lost\nNo parcel came", "collection"),
        ("a.txt", f"{PROSE}\n\n{PROSE}", "corpus"),
        ("a.csv", "", "collection"),
    ],
    ids=lambda value: value[:20],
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


def test_a_table_too_long_to_match_is_refused_by_its_name(service):
    files = {"file": ("mine.csv", "text\n" + "a guitar\n" * (limits.MATCH_ROWS + 1))}
    response = service.client.post("/v1/page/files/rows", files=files)
    assert response.status_code == 413
    assert response.json()["error"]["message"].startswith("mine.csv has over")


def test_a_download_keeps_the_users_columns_and_their_text_as_text(service):
    def download(cells):
        files = {"file": ("mine.csv", "text,score\n=1+1,7"), "cells": ("cells", json.dumps(cells))}
        return service.client.post("/v1/page/files/matched", files=files, data={"format": ".csv"})

    assert download([["a", "@b", None, 1, "why"]]).text.splitlines() == [
        "text,score,match_id,match_label,semkin_score,confidence,why",
        "'=1+1,7,a,'@b,,1.000000,why",
    ]
    assert download([]).status_code == download([["a"]]).status_code == 422
