import pytest

from semkin.engine.errors import InputError
from semkin.loaders.ontologies.wordnet.database import read_wordnet


def test_wordnet_is_whole(wordnet):
    info = wordnet.info("wordnet")
    assert (info["concepts"], info["is_a"], info["names"]) == (117_659, 97_666, 206_978)
    ontology = wordnet.scoring("hct").resources.ontology.whole
    assert {"antonym_of", "derived_from", "part_of", "similar_to"} < set(ontology.relations.names)
    dog = list(ontology.ids).index("dog.n.01")
    name = ontology.names.offsets[dog]
    assert (ontology.names.tagged[name], ontology.names.ranks[name]) == (42, 1)
    assert "genus Canis" in ontology.definitions[dog]


@pytest.fixture
def folder(tmp_path):
    """Two nouns, with Windows line ends and none of the optional files."""
    first = "00000000 03 n 01 thing 0 000 | anything  \n"
    second = f'{len(first):08} 03 n 01 toy_car 0 001 @ 00000000 n 0000 | a toy; "vroom"  \n'
    index = f"thing n 1 0 1 0 00000000  \ntoy_car n 1 1 @ 1 0 {len(first):08}  \n"
    for part in ("noun", "verb", "adj", "adv"):
        for kind, text in (("data", first + second), ("index", index)):
            (tmp_path / f"{kind}.{part}").write_text(text if part == "noun" else "", newline="\r\n")
    return tmp_path


def test_any_database_folder_is_read(folder):
    draft = read_wordnet(folder)
    assert draft.is_a == [("toy_car.n.01", "thing.n.01")]
    assert (draft.concepts[1].names[0].text, draft.concepts[1].examples) == ("toy car", ["vroom"])


def test_a_broken_folder_is_named(folder):
    (folder / "data.noun").write_text("00000000 03 n 01 thi")
    with pytest.raises(InputError, match="not a whole WordNet database"):
        read_wordnet(folder)
    (folder / "index.verb").unlink()
    with pytest.raises(InputError, match=r"has no index\.verb"):
        read_wordnet(folder)
