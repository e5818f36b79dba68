"""What `blend` is documented to do with WordNet. The tests check it, and a fit must keep it."""

import random
from string import ascii_lowercase

from tests.blend.texts import BUDGET, FERRY, HARBOUR

SAME, RELATED = 0.75, 0.3
"""The rules of thumb in docs/blend.md."""
CLEARLY = 0.05
"""How much higher the nearer text scores."""

NEARER = {
    "denial": [
        ("has a fever", "is febrile", "has no fever"),
        ("The engine is working", "The motor is working", "The engine is not working"),
        ("I don't like it", "I dislike it", "I like it"),
        ("it doesnt fit", "it does not fit", "it does fit"),
        ("not wet", "dry", "wet"),
    ],
    "opposites": [
        ("big", "huge", "small"),
        ("cheap", "inexpensive", "expensive"),
        ("The river is rising", "The river is climbing", "The river is falling"),
        ("has a fever", "is febrile", "is afebrile"),
        ("before the meal", "until the meal", "after the meal"),
    ],
    "phrases": [
        ("hot dog", "frankfurter", "warm puppy"),
        ("kicked the bucket", "died", "hit the pail"),
        ("videogame", "video game", "video"),
    ],
    "roots": [("decide", "decision", "division"), ("destroy", "destruction", "construction")],
    "kinds": [("sparrow", "bird", "fish"), ("cello", "violin", "trumpet")],
    "numbers": [
        ("She has 3 sons", "She has three sons", "She has 8 sons"),
        ("It weighs 100 tons", "It weighs 101 tons", "It weighs 900 tons"),
        ("a dose of 5 mg", "a dose of 5mg", "a dose of 50 mg"),
        ("They won 3-1", "They won by 3-1", "They won 1-3"),
        ("COVID-19", "covid19", "covid20"),
    ],
    "names": [("She lives in Norway", "She resides in Norway", "She lives in Sweden")],
    "roles": [
        ("The cat chased the mouse", "The mouse was chased by the cat", "The mouse chased the cat"),
        ("Anna loves Peter", "Anna adores Peter", "Peter loves Anna"),
    ],
    "slips": [("elepant", "elephant", "element")],
    "new words": [("smartphone", "mobile phone", "smart person")],
    "documents": [(HARBOUR, FERRY, BUDGET)],
}

_FINDINGS = ["fever", "cough", "rash", "nausea", "headache", "fatigue", "wheezing", "itching"]
_STATED, _DENIED = (
    " ".join(f"She has {cue}{finding}." for finding in _FINDINGS * 5) for cue in ("", "no ")
)
BANDS = [
    ("sofa", "couch", SAME, 1),
    ("The doctor bought a car", "A physician purchased an automobile", SAME, 1),
    ("cello", "orchestra", RELATED, SAME),
    ("king", "queen", RELATED, SAME),
    ("A boy is riding a horse", "A girl is feeding a pony", RELATED, SAME),
    (HARBOUR, FERRY, RELATED, SAME),
    ("cello", "gravel", 0, RELATED),
    ("A boy is riding a horse", "Interest rates fell again", 0, RELATED),
    (HARBOUR, BUDGET, 0, RELATED),
    (_STATED, _DENIED, 0, SAME),
    ("big", "small", 0, RELATED),
    ("hot dog", "warm puppy", 0, RELATED),
    ("smartphone", "mobile phone", 0.5, 1),
    ("covid", "coronavirus", 0.5, 1),
    ("smartphone", "gravel", 0, 0.1),
    ("elepant", "elephant", SAME, 0.999),
    ("elepant", "mammoth", RELATED, 1),
    # The manual prints these.
    ("has a fever", "is febrile", 0.9, 0.999),
    ("has a fever", "has no fever", 0.2, RELATED),
    ("A man plays the guitar", "Someone plays an instrument", 0.6, 0.7),
]


def gibberish():
    """Pairs of words that are long enough to be judged by their spelling, and share no letter."""
    chance, lefts, rights = random.Random(0), [], []
    for _ in range(5000):
        letters = chance.sample(ascii_lowercase, 26)
        lefts.append("".join(chance.choices(letters[:13], k=chance.randint(7, 40))))
        rights.append("".join(chance.choices(letters[13:], k=chance.randint(7, 40))))
    return lefts, rights
