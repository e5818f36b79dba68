"""One server with a dataset of each kind, and one with a token and two workers."""

import os
import shutil

import pytest

from semkin.api import Semkin
from tests.samples import THINGS, load
from tests.servers.service import Service

TICKETS = {
    "1": "My credit card was charged twice for one order.",
    "2": "The parcel never arrived.",
    "3": "My card was charged twice for an order.",
    "4": "Please refund the payment for the guitar.",
}
SNIPPETS = ["A guitar has strings.", "He plays guitar strings.", "A violin has strings."]


@pytest.fixture(scope="package")
def store(tmp_path_factory, wordnet_folder):
    """The facade on the shared server's store."""
    folder = tmp_path_factory.mktemp("served")
    for part in ("datasets/wordnet", "cache/derived/wordnet"):
        shutil.copytree(wordnet_folder / part, folder / part, copy_function=os.symlink)
    kin = Semkin(folder)
    load(kin, "things", THINGS)
    kin.load_corpus(texts=SNIPPETS, name="definitions")
    kin.load_collection(items=TICKETS, name="tickets")
    return kin


@pytest.fixture(scope="package")
def service(store):
    with Service(store.store.folder) as running:
        yield running


@pytest.fixture(scope="package")
def guarded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guarded")
    load(Semkin(folder), "things", THINGS)
    with Service(folder, "--workers", "2", SEMKIN_TOKEN="open sesame") as running:
        yield running
