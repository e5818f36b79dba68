"""Use each dependency a little, and print the scores. Given an earlier output, insist on the same.

It runs beside the installed wheel alone, so it imports nothing but Semkin and what that needs.
"""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from fastapi.testclient import TestClient

from semkin.api import Semkin
from semkin.api.http.app import create_app

DATA = Path(os.environ["SEMKIN_TEST_DATA"])
TOLERANCE = 1e-5


def rated(name):
    rows = [line.split("\t") for line in (DATA / "tune" / name).read_text().splitlines()[1:300]]
    return [row[0] for row in rows], [row[1] for row in rows]


def semkin(*arguments):
    subprocess.run([Path(sys.executable).with_name("semkin"), *arguments], check=True, stdout=2)


def sample(kin):
    words, sentences = rated("men3000-third.tsv"), rated("stsb-dev.tsv")
    for measure in ("blend", "hct", "lin", "tfidf"):
        yield f"{measure}, words", kin.score(*words, measure)
        yield f"{measure}, sentences", kin.score(*sentences, measure)

    for name in ("pizza.owl", "naics-2-6-digit_2022_Codes.xlsx", "uo.obo"):
        kin.load_ontology(DATA / "ontologies" / name, name=name)
        ids = sorted(kin.to_networkx(name))[:100]
        yield name, kin.matrix(ids, ontology=name).ravel()

    with gzip.open(DATA / "corpora" / "wikipedia-00.txt.gz", "rt") as lines:
        kin.load_corpus(texts=lines.readlines(300_000), name="wiki")
    for measure in ("association", "cooccurrence"):
        yield measure, kin.score(*words, measure, corpus="wiki")

    kin.load_collection(items=sentences[1], name="items")
    yield "search", [hits[0].score for hits in kin.search_many(sentences[0][:50], "items")]

    Path("pairs.csv").write_bytes(b"a;b;rating\n5 \xb5g;5 mg;1\nStra\xdfe;road;2\ncar;bus;3\n")
    semkin("score", "pairs.csv", "-o", "pairs.parquet")
    semkin("evaluate", "pairs.csv", "--plot", "plot.png")
    kin.load_collection("pairs.parquet", name="pairs", text="a")
    yield "letters", [ord(letter) for id_ in "12" for letter in kin.item(id_, "pairs").input]

    with TestClient(create_app(None, None, Path.cwd()), "http://localhost") as service:
        assert service.get("/openapi.json").is_success
        yield "HTTP", [service.post("/v1/compare", json={"a": "cat", "b": "dog"}).json()["score"]]


found = {name: np.asarray(scores).tolist() for name, scores in sample(Semkin())}
if earlier := sys.argv[1:]:
    for name, scores in json.loads(Path(*earlier).read_text()).items():
        np.testing.assert_allclose(found[name], scores, rtol=0, atol=TOLERANCE, err_msg=name)
else:
    json.dump(found, sys.stdout)
