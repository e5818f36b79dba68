import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semkin.engine.arrays.keys import keys_of
from semkin.engine.text import tokens as flags
from semkin.engine.text.tokens import tokenize


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Ice-Cream, please!", "ice cream please"),
        ("Crème BRÛLÉE", "creme brulee"),
        ("Straße ﬁn Øre", "strasse fin ore"),
        ("ＦＵＬＬ width", "full width"),
        ("hy\u00adphen", "hyphen"),
        ("Parkinson’s disease", "parkinson disease"),
        ("don't can't won't do n't", "do not can not will not do not"),
        ("l'eau O'Brien we've", "l eau o brien we"),
        ("the U.S. Army", "the us army"),
        ("1,000.5 or 1,5 or -3 or 2-3", "1000.5 or 1 5 or -3 or 2 3"),
        ("C++ & C# or a+b", "c++ and c# or a b"),
        ("HP:0001250 at 10:30", "hp:0001250 at 10 30"),
        ("a dog.n.99 or dog. N.1", "a dog.n.99 or dog n 1"),
        ("東京tower", "東 京 tower"),
        ("Красный ёж", "красный еж"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("...", ""),
    ],
)
def test_words(text, words):
    assert tokenize([text]).words() == words.split()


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


TEXTS = st.text() | st.text("an'Tt.,:-+&1 \nU\u0301ß東\ud800")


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


@given(st.text("aeoéèüñçÅ -"))
def test_case_and_composition_change_no_word(text):
    other = unicodedata.normalize("NFD", text.upper())
    assert tokenize([other]).words() == tokenize([text]).words()
