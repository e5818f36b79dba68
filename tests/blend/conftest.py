import pytest

from semkin.api import Semkin
from tests.samples import load

MENU = (
    "hot>drink cold>drink coffee>hot tea>hot espresso>coffee cappuccino>coffee juice>cold "
    "orange>juice lemonade>cold pastry>food croissant>pastry muffin>pastry sandwich>food"
)
MENU_NAMES = {"hot": ["hot drink"], "cold": ["cold drink"], "orange": ["orange juice", "OJ"]}
FINDINGS = (
    "fever>finding cough>finding rash>finding pressure>finding hypertension>pressure "
    "hypotension>pressure arrhythmia>pressure height>finding tall>height short>height"
)
FINDING_NAMES = {"tall": ["tall stature"], "short": ["short stature"]}


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """A facade with the ontologies "menu" and "findings", and no WordNet."""
    kin = Semkin(tmp_path_factory.mktemp("small"))
    load(kin, "menu", MENU, MENU_NAMES)
    load(kin, "findings", FINDINGS, FINDING_NAMES)
    return kin
