"""The words of quantities: numbers, units, currencies, comparisons and months, in one table.

Units' sizes and other names are Pint's. Loading Pint takes half a second, so the table is cached.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple, cast

import numpy as np

from semkin.engine.arrays.keys import claim_slots, empty_slots, keys_of
from semkin.engine.arrays.tables import Floats, Ints, Longs

CARDINAL, MULTIPLIER, COUNT, ORDINAL, ORDINAL_ENDING, SIGN = range(1, 7)
"""Kinds of word: five, million, twice, fifth, th and minus."""
UNIT, CURRENCY, POWER, PER, PERIOD, FILLER = range(7, 13)
"""Metre, dollar, square, per, daily; and the "degrees" of "degrees Celsius"."""
BOUND, COMPARATIVE, EXTREME, MONTH, HALF_DAY, VERSION = range(13, 19)
"""Over, more, least, May, pm and version."""
UNDER, AT_MOST, AT_LEAST, OVER = range(1, 5)
SYMBOLIC = 8
"""Bounds; and what is added to one that is written as a symbol."""

BASES = "meter gram second ampere kelvin mole candela bit radian count pixel".split()  # noqa: SIM905
MONEY = 16 ** len(BASES)
"""A dimension has a hexadecimal digit for each base's power, so that dividing units subtracts.
Each currency is a multiple of this."""
DURATION, STERLING = 16 ** BASES.index("second"), 3 * MONEY

_UNITS = {
    "meter": "nano micro milli centi kilo",
    "gram": "nano micro milli kilo",
    "liter": "micro milli centi deci",
    "second": "nano micro milli",
    "mole": "nano micro milli",
    "molar": "nano micro milli",
    "bit": "kilo mega giga",
    "byte": "kilo mega giga tera peta kibi mebi gibi tebi",
    "bps": "kilo mega giga",
    "hertz": "kilo mega giga",
    "watt": "mega giga milli kilo",
    "watt_hour": "kilo mega giga",
    "volt": "milli kilo",
    "ampere": "milli",
    "ampere_hour": "milli",
    "ohm": "kilo",
    "joule": "kilo",
    "calorie": "kilo",
    "pascal": "hecto kilo mega",
    "bar": "milli",
    "pixel": "mega",
    **dict.fromkeys(
        """inch foot yard mile acre hectare ounce pound stone ton tonne gallon quart pint cup
        teaspoon tablespoon floz cc minute hour day week fortnight month year decade century mph
        kph knot rpm horsepower psi mmHg atmosphere Btu lumen kelvin degC degF percent permille
        ppm""".split(),  # noqa: SIM905
        "",
    ),
}
"""The units of everyday text, with their usual prefixes. Pint's others are mostly also words.
Where case is all that tells two apart, the later is the one that any other case means."""
_OTHER_NAMES = {"c": "degC", "f": "degF", "°c": "degC", "°f": "degF", "centigrade": "degC"}
_OTHER_NAMES |= {"mcg": "microgram", "ug": "microgram", "gm": "gram", "kilo": "kilogram"}
_OTHER_NAMES |= {"Mb": "megabyte", "Gb": "gigabyte", "wk": "week", "mo": "month", "pct": "percent"}
_OTHER_NAMES |= {"kmh": "kph", "ltr": "liter", "MP": "megapixel"}
_CURRENCIES = {
    "$": "usd dollar buck",
    "€": "eur euro",
    "£": "gbp sterling quid",
    "¥": "jpy yen",
    "₹": "inr rupee",
    "₽": "rub rouble ruble",
    "₩": "krw",
    "₿": "btc bitcoin",
    "chf": "franc",
    "cny": "yuan rmb",
    **dict.fromkeys(["cad", "aud", "nzd", "sek", "nok", "dkk", "pln", "brl", "mxn", "zar"], ""),
    **dict.fromkeys(["₺", "₪", "₱", "₦", "₴", "₫"], ""),
}
_CARDINALS = """zero one two three four five six seven eight nine ten eleven twelve thirteen
fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty
ninety"""
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_MONTHS = "january february march april may june july august september october november december"
_BOUNDS = {
    **{(BOUND, bound + SYMBOLIC): symbol for bound, symbol in enumerate("<≤≥>", UNDER)},
    (BOUND, UNDER): "under below",
    (BOUND, AT_MOST): "maximum max",
    (BOUND, AT_LEAST): "minimum",
    (BOUND, OVER): "over above exceeding exceeds",
    (COMPARATIVE, UNDER): "less fewer lower smaller younger shorter",
    (COMPARATIVE, OVER): "more greater higher larger older longer",
    (EXTREME, AT_MOST): "most",
    (EXTREME, AT_LEAST): "least",
}
_PERIODS = {"hourly": "hour", "daily": "day", "weekly": "week", "monthly": "month"}
_PERIODS |= {"yearly": "year", "annually": "year"}


class Entry(NamedTuple):
    kind: int
    size: float = 1
    dimension: int = 0
    zero: float = 0
    """What 0 of a unit is, in its base."""


class QuantityTable(NamedTuple):
    slots: Longs
    kinds: Ints
    sizes: Floats
    dimensions: Longs
    zeros: Floats
    """By slot: the fields of `Entry`."""
    percent: int
    inch: int
    """Their slots."""


def _unit_entries() -> Iterator[tuple[str, Entry]]:
    from pint import UnitRegistry

    registry: UnitRegistry[float] = UnitRegistry()

    def entry(name: str) -> Entry:
        zero, one = (registry.Quantity(float(amount), name).to_root_units() for amount in (0, 1))
        powers = cast(Iterable[tuple[str, int]], one.unit_items())
        dimension = sum(int(power) * 16 ** BASES.index(base) for base, power in powers)
        return Entry(UNIT, one.magnitude - zero.magnitude, dimension, zero.magnitude)

    names: dict[str, list[str]] = {}
    for name in registry:
        if "_" not in name:
            names.setdefault(registry.get_name(name), []).append(name)
    spelled: dict[str, str] = {}
    for unit, prefixes in _UNITS.items():
        for prefix in ("", *prefixes.split()):
            own = [unit, *names.get(registry.get_name(unit), [])]
            own = [prefix + name for name in own if not prefix or len(name) > 2]
            symbol = registry.get_symbol(prefix + unit)
            spelled |= dict.fromkeys([*own, symbol, symbol.replace("µ", "μ")], prefix + unit)
    for name, unit in (spelled | _OTHER_NAMES).items():
        yield name, entry(unit)


def _english() -> Iterator[tuple[str, Entry]]:
    values = [*range(20), *range(20, 100, 10)]
    for word, value in zip(_CARDINALS.split(), values, strict=True):
        yield word, Entry(CARDINAL, value)
    for word, value in {"half": 0.5, "once": 1, "twice": 2}.items():
        yield word, Entry(COUNT, value)
    for place, word in enumerate(_ORDINALS.split(), 1):
        yield word, Entry(ORDINAL, place)
    for place, word in enumerate(_MONTHS.split(), 1):
        yield from dict.fromkeys([word, word[:3]], Entry(MONTH, place)).items()
    yield "sept", Entry(MONTH, 9)
    for words, entry in {
        "dozen": Entry(MULTIPLIER, 12),
        "hundred": Entry(MULTIPLIER, 100),
        "thousand k K": Entry(MULTIPLIER, 1e3),
        "million mn mln": Entry(MULTIPLIER, 1e6),
        "billion bn bln": Entry(MULTIPLIER, 1e9),
        "trillion tn": Entry(MULTIPLIER, 1e12),
        "square sq": Entry(POWER, 2),
        "cubic cu": Entry(POWER, 3),
        "st nd rd th": Entry(ORDINAL_ENDING),
        "per": Entry(PER),
        "minus": Entry(SIGN),
        "am": Entry(HALF_DAY, 0),
        "pm": Entry(HALF_DAY, 12),
    }.items():
        yield from dict.fromkeys(words.split(), entry).items()


def _signs() -> Iterator[tuple[str, Entry]]:
    for number, (symbol, names) in enumerate(_CURRENCIES.items(), 1):
        plurals = [f"{name}s" for name in names.split()[1:] or names.split()]
        for word in (symbol, *names.split(), *plurals):
            yield word, Entry(CURRENCY, 1, number * MONEY)
    for (kind, bound), words in _BOUNDS.items():
        yield from dict.fromkeys(words.split(), Entry(kind, bound)).items()
    for words, entry in {
        "¢ cents": Entry(CURRENCY, 0.01, MONEY),
        "version ver": Entry(VERSION),
        "° degree degrees deg fluid": Entry(FILLER),
    }.items():
        yield from dict.fromkeys(words.split(), entry).items()


@cache
def quantity_table(language: str) -> QuantityTable:
    """Symbols serve every language. A unit is listed in lower case, and also as it is written."""
    units = dict(_unit_entries())
    entries = {f"{name.lower()}s": entry for name, entry in units.items() if len(name) > 1}
    entries |= {name.lower(): entry for name, entry in units.items()} | units | dict(_signs())
    del entries["a"]  # Only "5 A" is a current.
    entries |= {word: units[unit]._replace(kind=PERIOD) for word, unit in _PERIODS.items()}
    if language == "en":
        entries |= dict(_english()) | {"second": units["second"]}
    slots = empty_slots(4 * len(entries))
    places = claim_slots(slots, keys_of(list(entries)))
    columns = [np.zeros(len(slots), kind) for kind in (np.int32, float, np.int64, float)]
    for column, values in zip(columns, zip(*entries.values(), strict=True), strict=True):
        column[places] = values
    kinds, sizes, dimensions, zeros = columns
    percent, inch = (int(places[list(entries).index(name)]) for name in ("%", "inch"))
    return QuantityTable(slots, kinds, sizes, dimensions, zeros, percent, inch)
