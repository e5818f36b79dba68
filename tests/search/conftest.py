from itertools import islice

import pytest

from semkin.api import Semkin
from tests.search.samples import SENTENCES, load_clinic
from tests.stores import link_wordnet


@pytest.fixture
def clinic(kin):
    """Each kind of store, with "findings" and "diseases"."""
    load_clinic(kin)
    return kin


@pytest.fixture
def local_clinic(local):
    load_clinic(local)
    return local


@pytest.fixture(scope="package")
def english(wordnet_folder, tmp_path_factory):
    """WordNet, with "sentences" and 1,500 of its own "examples"."""
    folder = tmp_path_factory.mktemp("english")
    link_wordnet(wordnet_folder, folder)
    with Semkin(folder) as kin:
        kin.load_collection(items=SENTENCES, name="sentences")
        kin.load_collection(items=dict(enumerate(examples_of(kin)[:1500])), name="examples")
        yield kin


@pytest.fixture(scope="package")
def examples(english):
    """The items of "examples", and then some that it does not have."""
    return examples_of(english)


def examples_of(kin):
    listed = kin.scoring().resources.ontology.whole.examples
    lines = (line for lines in listed for line in lines.splitlines() if line.count(" ") > 2)
    return list(islice(dict.fromkeys(lines), 1600))
