"""What a text denies, doubts or says of someone else."""

import textwrap
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semkin.engine.text.mentions import DENIED, OTHER_PERSON, UNCERTAIN
from tests.samples import draft_of, knowledge_of

NAMES = {
    "en": "fever, cough, rash, headache, seizure, ataxia, hydrocephalus, chest pain, aura, "
    "intellectual disability, enlarged liver, migraine without aura, vitamin A",
    "de": "Fieber, Husten, Entzündung der Leber",
    "fr": "fièvre, toux, asthme",
    "es": "fiebre, tos",
    "it": "febbre, tosse",
    "pt": "febre, tosse",
    "nl": "koorts, hoest",
}
SIGNS = {OTHER_PERSON: "@", DENIED: "-", UNCERTAIN: "?"}


@cache
def findings(language):
    names = {f"F:{at}": [name] for at, name in enumerate(NAMES[language].split(", "))}
    draft = draft_of(" ".join(names), names)
    draft.language = language
    return knowledge_of(draft)


def read(text, language="en"):
    knowledge = findings(language)
    reading = knowledge.matcher.read([text])
    return " ".join(
        "".join(sign for flag, sign in SIGNS.items() if flags & flag) + knowledge.ref(concept).label
        for mention, flags in enumerate(reading.mentions.flags)
        for concept in reading.senses(mention)
    )


def cases(table):
    rows = [line.strip().split(" => ") for line in table.strip().splitlines()]
    return pytest.mark.parametrize(
        ("text", "expected"), [(text.replace("¶", "\n"), right) for text, right in rows]
    )


@cases("""
    no fever => -fever
    denies cough or rash => -cough -rash
    No fever, cough or rash. Headache. => -fever -cough -rash headache
    no fever, mild cough => -fever cough
    No fever, cough. => -fever -cough
    no fever but a bad cough => -fever cough
    headache without fever => headache -fever
    she doesn't have a fever => -fever
    has not yet had a seizure => -seizure
    seizures were ruled out => -seizure
    rash was not observed => -rash
    negative for fever => -fever
    the liver is not enlarged => -enlarged liver
    migraine without aura and fever => migraine without aura fever
    no fever, cough or rash on either of the lower legs today => -fever -cough -rash
    denies cough, chest pain with exertion, or rash => -cough -chest pain -rash
    no fever, with a cough => -fever cough
    No fever, and the cough is better => -fever cough
    it is not associated with fever => -fever
    no fever, rash, no cough => -fever -rash -cough
    there is no rash or fever seen today => -rash -fever
    the rash is no longer present => -rash
    rash absent today => -rash
    cough began in May and the test was negative => cough
    she denies that she has had seizures => -seizure
    not only fever => fever
    she does not deny headache => headache
    No improvement in her headache => headache
    Aspirin did not help her headache => headache
    No relief of chest pain or cough, and no fever => chest pain cough -fever
    takes nothing for his seizures => seizure
    cannot describe my headache => headache
    cannot work due to headache => headache
""")
def test_denial_reaches_as_far_as_it_should(text, expected):
    assert read(text) == expected


@cases("""
    Fever: No Cough: Yes => -fever cough
    Fever: Yes Cough: No Rash: Yes => fever -cough rash
    fever: no chest pain: yes rash: none => -fever chest pain -rash
    Fever: N Cough: Y Rash: unknown => -fever cough ?rash
    Skin: rash Fever: No => rash -fever
    Chest: No cough Skin: rash => -cough rash
    fever: none; cough: yes => -fever cough
    Fever: no¶cough => -fever cough
    Fever:¶No¶Cough:¶Yes => -fever cough
    Fever? No. => -fever
    Any fever or rash? No. Cough? Yes. => -fever -rash cough
    Fever? No cough. => fever -cough
    Fever - denied => -fever
    Fever (-). => -fever
    fever (-) cough (+) rash (-) => -fever cough -rash
    (-) fever (+) cough (-) rash => -fever cough -rash
    w/o fever => -fever
    neg for fever => -fever
    seizure-free => -seizure
    has ataxia, and is seizure free. => ataxia -seizure
    the cough is free => cough
""")
def test_forms_and_shorthand(text, expected):
    assert read(text) == expected


@cases("""
    Denies: fever, cough => -fever -cough
    Denies: fever; cough. Has a rash. => -fever -cough rash
    Denies: fever Reports: cough => -fever cough
    Denies:¶- fever¶- cough¶Rash since May => -fever -cough rash
    Denies any of these:¶¶• fever¶• cough¶¶Rash => -fever -cough rash
    Denies:¶1. fever¶2. cough => -fever -cough
    Denies:¶fever¶cough¶Reports:¶rash => -fever -cough rash
    Denies:¶Fever¶Cough¶¶Rash => -fever -cough rash
    Pertinent negatives: fever. => -fever
    Family history: seizures, ataxia¶Exam: rash => @seizure @ataxia rash
    FAMILY HISTORY¶- Mother: seizures¶- ataxia¶¶Rash => @seizure @ataxia rash
""")
def test_a_heading_covers_its_section(text, expected):
    assert read(text) == expected


@cases("""
    We cannot exclude hydrocephalus => ?hydrocephalus
    Admitted to rule out hydrocephalus => ?hydrocephalus
    Hydrocephalus cannot be completely excluded on this scan => ?hydrocephalus
    seizures have not been ruled out => ?seizure
    fever, r/o seizure => fever ?seizure
    rash, ?seizure => rash ?seizure
    Possible seizure, fever, rash => ?seizure fever rash
    ataxia is suspected => ?ataxia
    no concern for seizures => -seizure
    Return if fever or rash develops => ?fever ?rash
    Her mother has seizures => @seizure
    Her brother also had ataxia, and she has a rash => @ataxia rash
    Fever. Seizures in her maternal aunt. => fever @seizure
    Her father's seizures => @seizure
    No family history of seizures => @-seizure
    Her mother has noticed seizures => seizure
    Mother reports fever and denies cough => fever -cough
    Brought in by her mother with fever => fever
""")
def test_doubt_and_other_people(text, expected):
    assert read(text) == expected


@cases("""
    There is no history of¶seizures, ataxia or intellectual¶disability. => -seizure -ataxia -intellectual disability
    no fever¶cough¶rash => -fever cough rash
    No chest pain¶Cough¶Rash. => -chest pain cough rash
    - no chest pain¶- cough. => -chest pain cough
    No vitamin A¶cough => -vitamin A cough
    intellectual¶disability¶cough => cough
    There was never any fever¶¶cough began in May. => -fever cough
""")  # noqa: E501
def test_only_wrapped_lines_run_on(text, expected):
    assert read(text) == expected


@given(st.integers(28, 90), st.sampled_from(["\n", "\r\n", " \n  "]))
def test_wrapped_prose_reads_as_it_does_on_one_line(width, line_end):
    text = (
        "The boy came in with chest pain and a rash. We found no sign of fever, cough, enlarged "
        "liver or intellectual disability. His older sister has migraine without aura, but we "
        "cannot exclude hydrocephalus."
    )
    assert read(line_end.join(textwrap.wrap(text, width))) == read(text)


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "Kein Fieber oder Husten", "-Fieber -Husten"),
        ("de", "Fieber: nein, Husten: ja", "-Fieber Husten"),
        ("de", "Die Leber ist entzündet, aber ohne Fieber", "Entzündung der Leber -Fieber"),
        ("de", "eine Entzündung in der Leber", "Entzündung der Leber"),
        ("fr", "Il n'a pas de fièvre ni d'asthme, mais une toux", "-fièvre -asthme toux"),
        ("es", "No tiene fiebre, pero sí tos", "-fiebre tos"),
        ("it", "Non c'è febbre né tosse", "-febbre -tosse"),
        ("pt", "Tosse no inverno, sem febre", "tosse -febre"),
        ("pt-BR", "Não tem febre nem tosse", "-febre -tosse"),
        ("nl", "Geen koorts, wel hoest", "-koorts hoest"),
    ],
)
def test_other_languages(language, text, expected):
    NAMES.setdefault(language, NAMES[language[:2]])
    assert read(text, language) == expected


PIECES = ["no", "denies", "fever", "mother has", "or", "not", "free", "1", *":?\n,.-", "(-)"]


@given(st.lists(st.lists(st.sampled_from(PIECES)).map(" ".join), min_size=1, max_size=4))
def test_a_text_reads_the_same_in_any_batch(texts):
    matcher = findings("en").matcher
    alone = [flags for text in texts for flags in matcher.read([text]).mentions.flags.tolist()]
    assert matcher.read(texts).mentions.flags.tolist() == alone
