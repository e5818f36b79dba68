import pytest

from semkin.api import Semkin
from tests.matching.samples import load_trades
from tests.stores import link_wordnet


@pytest.fixture(scope="package")
def trades(wordnet_folder, tmp_path_factory):
    """WordNet, with "trades", "products" and "tickets"."""
    folder = tmp_path_factory.mktemp("trades")
    link_wordnet(wordnet_folder, folder)
    with Semkin(folder) as kin:
        load_trades(kin)
        yield kin


@pytest.fixture
def semkin(trades, cli, tmp_path, monkeypatch):
    """The command line on that store, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: cli(*words, "--store", trades.store.folder)
