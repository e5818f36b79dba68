"""Texts that several of these tests share."""

from hypothesis import strategies as st

HARBOUR = (
    "A storm drove two fishing boats onto the rocks outside the harbour on Tuesday night. The "
    "lifeboat crew pulled seven sailors from the sea, and a helicopter flew the injured captain to "
    "hospital. The coastguard warned that strong winds and high waves would batter the coast until "
    "the weekend, and told skippers to keep their vessels in port."
)
FERRY = (
    "Rescuers saved the passengers of a ferry that ran aground in a gale near the island. Huge "
    "waves flooded the ship's engine room, and the crew radioed the coastguard for help. Boats "
    "from the nearest port carried everyone ashore before dawn, although several travellers needed "
    "treatment for cold. Forecasters expect the stormy weather to last for days."
)
BUDGET = (
    "The finance minister raised income tax and cut spending on pensions in her first budget. "
    "Economists doubt that the measures will shrink the deficit, because inflation and interest "
    "rates keep climbing. Opposition parties promised to vote against the bill in parliament, "
    "while banks and investors welcomed a lower levy on company profits."
)

VOCABULARY = (
    "dog cats bites chased hot ice cream not no by the of before after big small huge quickly 2 "
    "million twenty five 5mg Paris London qwzx covid19 recieve decide decision aardwolf , . café "
    "qwzxvolbrint qwzxvolbrant"
)
WORDS = st.sampled_from(VOCABULARY.split())
SENTENCES = st.lists(WORDS, min_size=1, max_size=12).map(" ".join)
TEXTS = SENTENCES | st.lists(WORDS, min_size=20, max_size=90).map(" ".join)
