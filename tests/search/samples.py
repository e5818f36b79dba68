"""A small clinic, and some sentences."""

from tests.samples import load

NAMES = {
    "F:0": ["finding"],
    "F:1": ["abnormal nervous system"],
    "F:2": ["seizure", "fit"],
    "F:3": ["focal seizure"],
    "F:4": ["headache"],
    "F:5": ["abnormal abdomen"],
    "F:6": ["enlarged spleen", "splenomegaly"],
    "F:7": ["enlarged liver"],
    "F:8": ["infection sign"],
    "F:9": ["fever"],
    "F:10": ["cough"],
    "F:11": ["wheeze"],
    "F:12": ["rash, itchy"],
}
FINDINGS = (
    "F:1>F:0 F:2>F:1 F:3>F:2 F:4>F:1 F:5>F:0 F:6>F:5 F:7>F:5 F:8>F:0 F:9>F:8 F:10>F:8 F:11>F:8 "
    "F:12>F:8"
)
DISEASES = [
    {"id": "epilepsy", "concepts": ["F:3"], "onset": "child", "cases": 50},
    {"id": "migraine", "concepts": ["F:4"], "onset": "adult", "cases": 900},
    {"id": "mono", "concepts": ["F:6", "F:9", "F:4"], "onset": "adult", "cases": 7},
    {"id": "flu", "concepts": ["F:9", "F:10"], "onset": "child|adult", "cases": 1200},
    {"id": "storage", "concepts": ["F:6", "F:7"], "onset": "", "cases": ""},
]

SENTENCES = {
    "guitar": "A man is playing the guitar.",
    "guitar again": "The man plays a guitar.",
    "violin": "A woman is playing the violin on a stage in the park.",
    "car": "The automobile would not start this morning.",
    "dog": "A puppy is running through the garden.",
    "onion": "Someone is slicing an onion in the kitchen.",
    "invoice": "Please send the invoice for order 1182.",
    "empty": "of the",
}


def load_clinic(kin):
    load(kin, "findings", FINDINGS, NAMES)
    return kin.load_collection(items=DISEASES, name="diseases", ontology="findings")


def ids(found):
    return [one.id for one in found]
