"""A small taxonomy of work, a shop's products, and its tickets."""

import csv
import io
from pathlib import Path

from tests.samples import load

TRADES = {
    "T0": ["worker"],
    "T1": ["health professional"],
    "T2": ["doctor"],
    "T3": ["ward nurse"],
    "T4": ["school nurse"],
    "T5": ["builder"],
    "T6": ["plumber", "pipe fitter"],
    "T7": ["electrician"],
    "T8": ["educator"],
    "T9": ["school teacher"],
}
EDGES = "T1>T0 T2>T1 T3>T1 T4>T1 T5>T0 T6>T5 T7>T5 T8>T0 T9>T8"
PRODUCTS = [
    {"id": "acme", "title": "cordless drill 18V", "brand": "Acmeco", "price": "89.00"},
    {"id": "zeta", "title": "cordless drill 18V", "brand": "Zetatool", "price": "240.00"},
    {"id": "plain", "title": "garden hose", "brand": "", "price": "15.50"},
    {"id": "long", "title": "garden hose with reel", "brand": "Zetatool", "price": ""},
    {"id": "kettle", "title": "electric kettle", "brand": "Acmeco", "price": "30"},
]
TICKETS = [
    {"text": "my card was charged twice", "team": "billing"},
    {"text": "refund the second charge", "team": "billing"},
    {"text": "the invoice is wrong", "team": "billing"},
    {"text": "my parcel is late", "team": "shipping"},
    {"text": "the parcel never arrived", "team": "shipping"},
    {"text": "where is my delivery", "team": ""},
]


def load_trades(kin):
    load(kin, "trades", EDGES, TRADES)
    kin.load_collection(items=PRODUCTS, name="products", text=["title", "brand", "price"])
    kin.load_collection(items=TICKETS, name="tickets")


def firsts(found):
    return [hits[0].id if hits else None for hits in found]


def rows_in(text):
    return list(csv.DictReader(io.StringIO(text)))


def write(name, rows):
    with Path(name).open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return name
