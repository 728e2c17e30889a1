"""What is measured when two cells of one column are compared. Most features lie between 0 and 1.

Features that come in twos are in order of size, or else have first the cell with less left over, so that it never
matters which record is on the left. A change here or in the kernels needs new weights: see `training/`.
"""

import numpy as np

# How a token is related to its partner in the other cell.
SPARE, EQUAL, JOINED, SLIP, NUMBER_SLIP, NICKNAME, SHORTENED, INITIAL, ACRONYM, MISPLACED, PART, RELATIONS = range(12)
# The sort of a single edit.
SWAPPED, DOUBLED, DROPPED, VOWEL, NEXT_KEY, REPLACED, PLURAL, AT_START, AT_END, EDIT_SORTS = range(10)

_WHOLE_CELLS = {
    **dict.fromkeys(("both_filled", "one_blank", "equal", "likeness", "cosine"), 1),
    **dict.fromkeys(("rarity", "records", "rows", "characters", "tokens", "differing_middle"), 2),
}
_SPELLING = dict.fromkeys(
    """spelling one_edit two_edits edits same_length same_unspaced anagram same_start prefix suffix is_prefix is_suffix
    subsequence contained same_digits other_digits same_letters ideographs digit_share""".split(),
    1,
)
_MATCHED_TOKENS = {
    "related": RELATIONS,
    **dict.fromkeys(("equal_weight", "rarest_equal", "rarest_equal_number", "reordered", "numbers_moved"), 1),
}
_SPARE_TOKENS = dict.fromkeys(
    """spare_share none_spare spare_count rarest_spare commonest_spare spare_number spare_code spare_letter
    spare_designator spare_variant spare_given_name spare_words first_spare last_spare""".split(),
    2,
)
_CONFLICTS = dict.fromkeys(("other_number", "other_designator", "other_variant", "other_given_name"), 1)
_WORST_SLIP = {
    **dict.fromkeys(("slips", "slip_edits", "slip_length", "slip_in_given_names"), 1),
    **dict.fromkeys(("slip_counts", "slip_words"), 2),
    "slip_sort": EDIT_SORTS,
}
_AMOUNTS = dict.fromkeys(("amounts", "near_in_ratio", "near_in_size", "near_in_rank"), 1)

# Only a join sets these, to 1 or -1. There the query is on the left, and may hold noise that the listed value lacks.
_DIRECTED = dict.fromkeys(("left_has_more", "left_is_longer"), 1)

# The share of the equal tokens that are in the dictionary. An extra word matters more in a description than in a name.
_ORDINARY = {"equal_words": 1}

_SIZES = _WHOLE_CELLS | _SPELLING | _MATCHED_TOKENS | _SPARE_TOKENS | _CONFLICTS | _WORST_SLIP | _AMOUNTS
_SIZES |= _DIRECTED | _ORDINARY
FEATURES = np.dtype([(name, np.float32, (size,) if size > 1 else ()) for name, size in _SIZES.items()])
WIDTH = sum(_SIZES.values())
