"""Quantities, dates and codes are read as people write them."""

import datetime
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pint import UnitRegistry

from semkin.api import Semkin
from semkin.engine.arrays.kernels import kernel
from semkin.engine.text.figures import records as figures
from semkin.engine.text.figures.reader import figures_of
from semkin.engine.text.figures.records import agree, are_equal
from semkin.engine.text.figures.units import quantity_table
from semkin.engine.text.tokens import tokenize


def read(*texts, language="en"):
    found = figures_of(quantity_table(language), tokenize(texts, language))
    return found[found["dimension"] != 0]


@kernel
def _relations(pair):
    return are_equal(pair[0], pair[1]), agree(pair[0], pair[1])


def relation(a, b):
    pair = read(a, b)
    assert len(pair) == 2
    is_equal, agrees = _relations(pair)
    assert _relations(pair[::-1].copy()) == (is_equal, agrees)
    return "equal" if is_equal else "agree" if agrees else "differ"


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("two hundred and five", "205", "equal"),
        ("one million two hundred thousand", "1.2 million", "equal"),
        ("two dozen", "24", "equal"),
        ("40k", "40,000", "equal"),
        ("2m", "two million", "equal"),
        ("2m", "200 cm", "equal"),
        ("-£4", "£-4", "equal"),
        ("$0.50", "50 cents", "equal"),
        ("1 mile", "1.6 km", "equal"),
        ("2 m", "2 yards", "differ"),
        ("1001 ml", "1 l", "differ"),
        ("3 m²", "3 square metres", "equal"),
        ("3 m²", "3 m", "differ"),
        ("5 ft 10 in", "70 inches", "equal"),
        ("1 1/2 cups", "1½ cups", "equal"),
        ("half an hour", "30 min", "equal"),
        ("10 mg daily", "10 mg/day", "equal"),
        ("5 mg/kg", "5 mg", "differ"),
        ("5 µg", "5 mcg", "equal"),
        ("16GB", "16 gigabytes", "equal"),
        ("5 mM", "5 mm", "differ"),
        ("50", "50 cm", "agree"),
        ("5 in Paris", "5 inches", "agree"),
        ("April 2031", "9 Apr. 2031", "agree"),
        ("2031", "9.4.2031", "agree"),
        ("9-Apr-31", "the ninth of April 2031", "equal"),
        ("April 2031", "April 2032", "differ"),
        ("5:30", "17:30", "equal"),
        ("05:30", "5:30pm", "differ"),
        ("12 am", "0:00", "equal"),
        ("v2.0", "version 2", "equal"),
        ("1.2.3", "1.23.0", "differ"),
        ("0042178", "42178", "differ"),
        ("12345678901234567", "12345678901234568", "differ"),
    ],
)
def test_two_figures(a, b, expected):
    assert relation(a, b) == expected


@pytest.mark.parametrize("text", ["they may march on", "Jan is a man", "k is per degree", "$ or %"])
def test_words_that_only_look_like_figures(text):
    assert len(read(text)) == 0


def test_other_languages_have_symbols_and_no_english_numbers():
    [found] = read("ten 0,5 l", language="nl")
    assert found["amount"] == pytest.approx(0.0005)


UNITS = ["mg g kg lb oz", "ml l cl gal", "mm cm km ft mi", "s min h week", "kB MB GiB", "degC degF"]
AMOUNTS = st.decimals("0.01", "9999999", places=2)


@pytest.fixture(scope="module")
def registry():
    return UnitRegistry()


@given(AMOUNTS, st.sampled_from(" ".join(UNITS).split()), st.sampled_from(["", " ", "\xa0"]))
def test_an_amount_is_what_pint_makes_of_it(registry, amount, unit, gap):
    [found] = read(f"about {amount}{gap}{unit} of it")
    expected = registry.Quantity(float(amount), unit).to_root_units().magnitude
    assert (found["value"], found["amount"]) == pytest.approx((float(amount), expected))


@given(st.integers(1, 999), st.sampled_from(UNITS), st.data())
def test_a_quantity_equals_its_rounded_conversion(registry, amount, units, data):
    a, b = (data.draw(st.sampled_from(units.split())) for _ in range(2))
    converted = registry.Quantity(amount, a).to(b).magnitude
    written = np.format_float_positional(converted, 4, fractional=False, trim="-")
    assume(1e-6 < abs(converted) < 1000)
    assert relation(f"{amount} {a}", f"{written} {b}") == "equal"


@given(AMOUNTS, st.permutations(UNITS), st.data())
def test_units_of_two_dimensions_never_agree(amount, kinds, data):
    a, b = (data.draw(st.sampled_from(units.split())) for units in kinds[:2])
    assert relation(f"{amount} {a}", f"{amount} {b}") == "differ"


@given(AMOUNTS, st.sampled_from([",.", ".,", "'.", "\u202f,"]), st.sampled_from(["", "-"]))
def test_any_convention_for_thousands_and_decimals(amount, marks, sign):
    written = f"{amount:,}".translate(str.maketrans(",.", marks))
    [found] = read(f"pay {sign}{written} € now")
    assert found["amount"] == pytest.approx(float(f"{sign}{amount}"))


@given(st.integers(0, 10**12), st.integers(1, 1000), st.sampled_from(["", " mg", " dollars", "%"]))
def test_whole_numbers_that_differ_never_agree(number, gap, unit):
    assert relation(f"{number}{unit}", f"{number + gap:,}{unit}") == "differ"


@given(
    st.dates(datetime.date(1970, 1, 1), datetime.date(2060, 1, 1)),
    st.sampled_from(["%d %B %Y", "%b %d, %Y", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%Y/%m/%d"]),
)
def test_a_date_is_the_same_in_any_form(day, form):
    assert relation(day.isoformat(), day.strftime(form)) == "equal"
    assert relation(day.isoformat(), (day + datetime.timedelta(1)).strftime(form)) == "differ"


PIECES = "1 0 25 2031 . , / - : $ % + < m kg k v may of per a and than or half second pm ½ é"
SOUP = st.lists(st.sampled_from([" ", " ", *PIECES.split()]), max_size=20).map("".join)


@given(st.lists(SOUP, min_size=1, max_size=3))
def test_figures_are_in_order_finite_and_the_same_in_any_batch(texts):
    tokens = tokenize(texts)
    found = figures_of(quantity_table("en"), tokens)
    edges = [0, *np.column_stack([found["first"], found["after"]]).ravel(), len(tokens.keys)]
    assert edges == sorted(edges)
    assert np.isfinite(found["amount"]).all()
    meaning = [name for name, _ in figures.MEANING]
    alone = [row for text in texts for row in read(text)[meaning].tolist()]
    assert read(*texts)[meaning].tolist() == alone


def test_a_warm_comparison_does_not_import_pint(tmp_path):
    code = (
        "import sys; from semkin.api import Semkin; kin = Semkin(sys.argv[1]);"
        "kin.compare('500 ml', '0.5 l', ontology='drinks'); print('pint' in sys.modules)"
    )
    (tmp_path / "drinks.csv").write_text("child,parent\ntea,drink\n")
    kin = Semkin(tmp_path / "store")
    kin.load_ontology(tmp_path / "drinks.csv", name="drinks")
    assert kin.compare("500 ml tea", "0.5 l tea", ontology="drinks").score > 0.9
    command = [sys.executable, "-c", code, tmp_path / "store"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "False\n"
