import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xxhash import xxh3_64_hexdigest

from semkin.engine.arrays.keys import keys_of
from semkin.engine.data.terms import TOKENISER_VERSION
from semkin.engine.text import tokens as flags
from semkin.engine.text.terms import terms_of
from semkin.engine.text.tokens import tokenize
from tests.samples import draft_of, knowledge_of

CUTS = [
    ("Ice-Cream, please!", "ice cream please"),
    ("Crème BRÛLÉE", "creme brulee"),
    ("Straße ﬁn Øre", "strasse fin ore"),
    ("ＦＵＬＬ width", "full width"),
    ("hy\u00adphen", "hyphen"),
    ("Parkinson’s disease", "parkinson disease"),
    ("don't can't won't do n't", "do not can not will not do not"),
    ("l'eau O'Brien we've", "l eau o brien we"),
    ("the U.S. Army", "the us army"),
    ("1,000.5 or 1,5 or -3 or 2-3", "1000.5 or 1.5 or -3 or 2 3"),
    ("1.234,56 2.000.000 1,00,000 1'500 10 000", "1234.56 2000000 100000 1500 10000"),
    ("0,125 and .5 and (-.5) and 1½", "0.125 and 0.5 and -0.5 and 1 1/2"),
    ("1,2,3 in 2,4-D at 10.100.200.250", "1 2 3 in 2 4 d at 10.100.200.250"),
    ("$5, 7 €, 3%, 20°C, -£4 for $ or %", "$ 5 7 € 3 % 20 ° c - £ 4 for or"),
    ("age>65, BMI <= 30, 18+ <b> a > b ->2", "age > 65 bmi ≤ 30 18 + b a b 2"),
    ("CD4+/CD8- and Rh- cells", "cd4 positive cd8 negative and rh negative cells"),
    ("CD4- and CD8-low, pre- or post-op", "cd4 and cd8 low pre or post op"),
    ("ST-55Q60 wx_220 AB551LL/A 020-44817-02", "st55q60 wx220 ab551lla 0204481702"),
    ("anti-PD1 TSC1-TSC2 TSC1/2 top-10", "anti pd1 tsc1 tsc2 tsc1 2 top 10"),
    ("24-70mm 5mg/kg 3-day 2031-04-09", "24 70mm 5mg kg 3 day 2031 04 09"),
    ("Type I, stage IIIb or IV, Louis XIV", "type 1 stage 3b or 4 louis 14"),
    ("the type I ordered, IV fluids, fragile X", "the type i ordered iv fluids fragile x"),
    ("C++ & C# or a+b", "c++ and c# or a b"),
    ("HP:0001250 at 10:30", "hp:0001250 at 10 30"),
    ("a dog.n.99 or dog. N.1", "a dog.n.99 or dog n 1"),
    ("東京tower", "東 京 tower"),
    ("Красный ёж", "красный еж"),
    ("हिन्दी भाषा", "हिन्दी भाषा"),
    ("...", ""),
]
SAMPLE = ("Enlarged kidneys", "Abnormality of the liver", "Vitamin A", "IL-6 receptor", "ALL")


@pytest.mark.parametrize(("text", "words"), CUTS)
def test_words(text, words):
    assert tokenize([text]).words() == words.split()


@pytest.mark.parametrize(
    ("languages", "words"),
    [
        ("en ja de-CH es_MX", "1500 1.500 3 14159"),
        ("de fr-CA pt_BR ru", "1.500 1500 3.14159"),
    ],
)
def test_the_language_settles_a_mark_that_could_be_either(languages, words):
    for language in languages.split():
        assert tokenize(["1,500; 1.500; 3,14159"], language).words() == words.split()
        plain = tokenize(["1,5; 0.250; 1,500.25; 1.500,25; 2,000,000; 2.000.000"], language)
        assert " ".join(plain.words()) == "1.5 0.250 1500.25 1500.25 2000000 2000000"


def test_stored_names_and_snippets_are_read_in_their_language(kin, tmp_path):
    (path := tmp_path / "cans.tsv").write_text("id\tlabel\nS\tKanne 1,500 l\nL\tKanne 1.500 l\n")
    kin.load_ontology(path, name="cans", language="de", flat=True)
    found = kin.annotate("Eine Kanne 1500 l, eine Kanne 1,500 l", "cans")
    assert [one.id for one in found] == ["L", "S"]
    kin.load_corpus(texts=["Milch 1,500 l", "Tank 1.500 l"], name="sizes", language="de")
    scores = kin.score(["1,500 l", "1500 l"], ["Milch"] * 2, "jaccard", corpus="sizes")
    assert scores[0] > scores[1]


TYPED = {
    "Type II diabetes": [
        "type 2 diabetes",
        "type-2 diabetes",
        "diabetes type ii",
        "Type2 diabetes",
    ],
    "Type 1 diabetes": ["type I diabetes", "TYPE I DIABETES"],
    "HER2+ tumour": ["HER2-positive tumour", "her-2+ tumours", "HER 2 positive tumour"],
    "HER2-negative tumour": ["HER2- tumour", "Her2− tumour"],
    "5-HT2A receptor": ["5HT2A receptor", "5-ht-2a receptors", "5 HT2A receptor"],
    "COVID-19": ["covid19", "Covid 19", "COVID‑19"],
    "SARS-CoV-2": ["sars cov 2", "SARS-CoV2"],
    "Vitamin B12": ["vitamin B-12", "vitamin b 12"],
    "Glucose-6-phosphate": ["glucose 6 phosphate"],
    "Saline 0.9%": ["saline 0,9 %", "0.9% saline"],
    "Age > 65": ["age>65", "age over 65"],
    "Age < 65": ["age under 65"],
    "Trisomy X": ["trisomy x"],
    "Trisomy 10": [],
}


@pytest.mark.parametrize("name", TYPED)
def test_a_name_matches_however_it_is_typed(name):
    ids = {f"N:{number}": [label] for number, label in enumerate(TYPED)}
    knowledge = knowledge_of(draft_of(" ".join(ids), ids))
    for typed in (name, *TYPED[name]):
        reading = knowledge.matcher.read([typed])
        assert [knowledge.ref(concept).label for concept in reading.senses(0)] == [name], typed


def test_flags_tell_case_breaks_and_roles():
    found = tokenize(["No DNA, but Paris: 12. CDs"]).flags
    assert found.tolist() == [
        flags.CAPITAL | flags.AFTER_STOP | flags.STOP_WORD | flags.NEGATION,
        flags.CAPITAL | flags.ALL_CAPS,
        flags.AFTER_PAUSE | flags.STOP_WORD | flags.CONJUNCTION,
        flags.CAPITAL,
        flags.AFTER_COLON | flags.NUMBER,
        flags.AFTER_STOP | flags.CAPITAL | flags.ALL_CAPS,
    ]


def test_function_words_are_those_of_the_language():
    found = tokenize(["Für Not"], "de-CH").flags & flags.STOP_WORD
    assert found.tolist() == [flags.STOP_WORD, 0]


def test_keys_are_part_of_the_stored_format():
    assert keys_of(["a"]).astype("u8").tolist() == [0xAF63DC4C8601EC8C]  # FNV-1a's test vector


def test_stored_terms_change_only_with_the_version():
    """If this fails, raise `TOKENISER_VERSION`, so that stores rebuild their terms."""
    names = [f"{text} {other}" for (text, _), (other, _) in pairwise(CUTS)] + [*SAMPLE]
    ids = [f"http://example.org/X_{number}" for number in range(len(names))]
    draft = draft_of(" ".join(ids), {id: [name] for id, name in zip(ids, names, strict=True)})
    terms = terms_of(knowledge_of(draft).whole)
    rows = sorted(zip(terms.texts, terms.forms.tolist(), terms.heads.tolist(), strict=True))
    assert (TOKENISER_VERSION, xxh3_64_hexdigest(repr(rows).encode())) == (2, "c99ccf3af2cfad1c")


TEXTS = st.text() | st.text("an'Tt.,:-+&10 \n$%<=/ivx½U\u0301ß東\ud800")


@given(st.lists(TEXTS, max_size=4))
def test_a_batch_is_its_texts_one_by_one(texts):
    batch = tokenize(texts)
    assert batch.words() == [word for text in texts for word in tokenize([text]).words()]
    assert batch.keys.tolist() == keys_of(batch.words()).tolist()


@given(TEXTS)
def test_spans_are_in_order_and_inside_the_text(text):
    tokens = tokenize([text])
    spans = list(zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True))
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    assert edges == sorted(edges)
    assert all(start < end for start, end in spans)
    assert len(tokens.words()) == len(spans)
    assert all(tokens.words())


@given(st.text("aeoéèüñçÅ -").map(lambda text: text.replace("-", "-a")))
def test_case_and_composition_change_no_word(text):
    other = unicodedata.normalize("NFD", text.upper())
    assert tokenize([other]).words() == tokenize([text]).words()
