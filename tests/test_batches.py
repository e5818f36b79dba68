"""Numbering the inputs of a batch."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semkin.engine.errors import InputError
from semkin.engine.scoring import batches

plain = st.sampled_from(["a", "ab", "ba", "é", "\ud800"])
names = st.lists(plain, min_size=1) | st.lists(
    plain | st.text("ab\0", min_size=1, max_size=3) | st.just(("a", "b")), min_size=1
)


@given(names, names)
def test_the_kernel_for_long_lists_numbers_them_as_a_dictionary_does(lefts, rights):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "_FEWEST_NAMES", 1)
        patch.setattr(batches, "_MOST_NAMES", 6)
        patch.setattr(batches, "_PAIRS_A_CHUNK", 2)
        inputs, places = batches.numbered(lefts=lefts, rights=rights)
    assert inputs == list(dict.fromkeys(lefts + rights))
    assert [[inputs[place] for place in side] for side in places] == [lefts, rights]


@pytest.mark.parametrize("mistake", ["", " ", None, 5])
def test_a_mistake_in_a_long_list_is_named_by_its_place(mistake):
    with pytest.raises(InputError, match="Input 200001 of rights"):
        batches.numbered(lefts=["dog"] * 200_001, rights=["cat"] * 200_000 + [mistake])
