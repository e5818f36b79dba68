import pytest
from hypothesis import given
from hypothesis import strategies as st

from semkin.engine.data.draft import Irregular
from semkin.engine.errors import InputError
from semkin.engine.knowledge.ontologies import Union
from tests.samples import draft_of, knowledge_of

NAMES = {
    "spleen": ["Splenomegaly", "Enlarged spleen"],
    "liver": ["Abnormality of the liver"],
    "leukaemia": ["Acute lymphoblastic leukaemia", "ALL"],
    "wheeze": ["Wheezing"],
    "animals": ["Animals"],
    "teeth": ["Teeth"],
    "sickle": ["Anemia, Sickle Cell"],
    "fever": ["Chronic fever"],
    "planet": ["Mercury"],
    "metal": ["Mercury"],
    "vitamin": ["Vitamin A"],
    "tokyo": ["東京"],
}


@pytest.fixture(scope="module")
def domain():
    draft = draft_of(" ".join(f"X:{id}" for id in NAMES), {f"X:{k}": v for k, v in NAMES.items()})
    draft.irregular = [Irregular("teeth", "tooth", "n")]
    draft.aliases = {"X:9": "X:8", "X:8": "X:liver", "X:7": None}
    return knowledge_of(draft)


@pytest.fixture(scope="module")
def english(wordnet):
    return wordnet.scoring("hct").resources.ontology


def found(knowledge, text):
    """Each name in a text, as written, with its concepts' ids."""
    reading = knowledge.matcher.read([text])
    return {
        reading.word(mention).text: [knowledge.ref(c).id for c in reading.senses(mention)]
        for mention in range(reading.offsets[1])
        if len(reading.senses(mention))
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The spleen is enlarged.", {"spleen is enlarged": ["X:spleen"]}),
        ("liver abnormalities", {"liver abnormalities": ["X:liver"]}),
        ("relapsed ALL", {"ALL": ["X:leukaemia"]}),
        ("all of them", {}),
        ("wheezes, one tooth", {"wheezes": ["X:wheeze"], "tooth": ["X:teeth"]}),
        ("an animal animation", {"animal": ["X:animals"]}),
        ("anemia, sickle cell", {"anemia, sickle cell": ["X:sickle"]}),
        ("sickle-cell anemia", {"sickle-cell anemia": ["X:sickle"]}),
        ("fever, chronic cough", {}),
        ("It is chronic. Fever came later", {}),
        ("mercury", {"mercury": ["X:metal", "X:planet"]}),
        ("vitamin B", {}),
        ("私は東京にいる", {"東京": ["X:tokyo"]}),
        (" X:liver ", {"X:liver": ["X:liver"]}),
        ("X:9", {"X:9": ["X:liver"]}),
    ],
)
def test_names_in_a_domain_ontology(domain, text, expected):
    assert found(domain, text) == expected


def test_an_obsolete_id_is_refused(domain):
    with pytest.raises(InputError, match="X:7 is obsolete"):
        domain.matcher.read(["X:liver", "X:7"])


@pytest.mark.parametrize(
    ("language", "name", "text"),
    [
        ("de", "Häuser", "das Haus"),
        ("fr", "Chevaux sauvages", "un cheval sauvage"),
        ("ru", "Красная книга", "в красной книге"),
        ("xx", "Plain", "plain"),
    ],
)
def test_other_languages_match_by_stem(language, name, text):
    draft = draft_of("1", {"1": [name]})
    draft.language = language
    assert list(found(knowledge_of(draft), text).values()) == [["1"]]


def test_a_taxonomy_in_capitals_has_no_acronyms():
    assert found(knowledge_of(draft_of("PEAR>FRUIT")), "a pear") == {"pear": ["PEAR"]}


@pytest.mark.parametrize(
    ("text", "concept"),
    [
        ("geese", "goose.n.01"),
        ("ran", "run.v.01"),
        ("bed", "bed.n.01"),
        ("ice cream", "ice_cream.n.01"),
        ("Ice-Cream", "ice_cream.n.01"),
        ("ice creams", "ice_cream.n.01"),
        ("kicked the bucket", "die.v.01"),
        ("CAT", "cat.n.01"),
        ("AIDS", "aids.n.01"),
        ("dna", "deoxyribonucleic_acid.n.01"),
        ("café", "cafe.n.01"),
        ("dog.n.03", "dog.n.03"),
    ],
)
def test_the_commonest_sense_in_wordnet_comes_first(english, text, concept):
    assert found(english, text)[text][0] == concept


def test_the_first_ontology_wins_a_shared_name(domain, english):
    both = found(Union([domain, english]), "geese wheeze near mercury")
    assert both["wheeze"] == ["X:wheeze"]
    assert both["mercury"] == ["X:metal", "X:planet"]
    assert both["geese"][0] == "goose.n.01"


def test_unknown_words_are_listed_as_written_for_each_input(english):
    reading = english.matcher.read(["the Qwzx dog and Qwzx", "dog", ("cat", "zzyq")])
    assert reading.unknown() == [["Qwzx"], [], ["zzyq"]]
    assert reading.word(reading.offsets[3] - 1).start == len("cat\n")


WORDS = ["ice", "cream", "run", "break", "hot", "dogs", "of", "the", "US", ",", "qwzx", "took off"]


@given(st.lists(st.lists(st.sampled_from(WORDS)).map(" ".join), min_size=1, max_size=4))
def test_mentions_cover_every_token_the_same_in_any_batch(english, texts):
    batch = english.matcher.read(texts)
    assert batch.mentions.tokens[-1] == len(batch.tokens.keys)
    alone = [english.matcher.read([text]).mentions.concepts.tolist() for text in texts]
    assert batch.mentions.concepts.tolist() == [concept for row in alone for concept in row]
