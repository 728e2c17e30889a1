"""The features: what is measured when two cells of one column are compared. Most lie between 0 and 1.

The networks read them in the order given here, so any change here or in the kernels needs new weights.
A feature of size 2 has one value for each cell, ordered so that it never matters which record is on the left.
`_cell_kernels.compare` sets them all, through its helpers, except `cosine`, which `evidence.py` sets.
"""

from itertools import accumulate

import numpy as np

# How a token is related to its partner in the other cell.
UNMATCHED, EQUAL, JOINED, TYPO, NUMBER_TYPO, NICKNAME = range(6)
SHORTENED, INITIAL, ACRONYM, MISPLACED, PART, RELATIONS = range(6, 12)
# The sort of a single edit.
SWAPPED, DOUBLED, DROPPED, VOWEL, NEXT_KEY, LIKE_SOUND, REPLACED, PLURAL, AT_START, AT_END, EDIT_SORTS = range(11)

_SIZES = {
    # The whole cells.
    "both_filled": 1,
    "one_blank": 1,
    "equal": 1,
    "similarity": 1,  # the figure that `reason` shows
    "cosine": 1,
    "rarity": 2,
    "records": 2,  # how many distinct records have the value
    "rows": 2,
    "characters": 2,
    "tokens": 2,
    # Each cell as one string.
    "differing_middle": 2,  # the length left when the common prefix and suffix are removed
    "spelling": 1,  # 1 - edits / length
    "one_edit": 1,
    "two_edits": 1,
    "edits": 1,
    "same_length": 1,
    "same_unspaced": 1,
    "anagram": 1,
    "same_start": 1,
    "prefix": 1,  # the common prefix, as a share of the longer cell
    "suffix": 1,
    "is_prefix": 1,
    "is_suffix": 1,
    "subsequence": 1,
    "contained": 1,
    "same_digits": 1,
    "other_digits": 1,
    "same_letters": 1,
    "ideographs": 1,
    "digit_share": 1,
    # The tokens that have a partner.
    "related": RELATIONS,  # the share of the tokens' weight in each relation
    "equal_weight": 1,
    "equal_rarity": 1,  # the rarities of the equal tokens, added up. Equal cells have this too
    "rarest_equal": 1,
    "rarest_equal_number": 1,
    "reordered": 1,
    "numbers_moved": 1,
    # The tokens that have none.
    "unmatched_share": 2,
    "all_matched": 2,
    "unmatched_count": 2,
    "rarest_unmatched": 2,
    "commonest_unmatched": 2,
    "unmatched_number": 2,
    "unmatched_code": 2,
    "unmatched_letter": 2,
    "unmatched_designator": 2,  # a word in text/tables/designators.txt, such as "north"
    "unmatched_variant": 2,  # a word in text/tables/variants.txt, such as a colour
    "unmatched_given_name": 2,
    "unmatched_words": 2,  # the share that are in the dictionary
    "first_unmatched": 2,
    "last_unmatched": 2,
    # Both cells have such a token, and they differ.
    "other_number": 1,
    "other_designator": 1,
    "other_variant": 1,
    "other_given_name": 1,
    # The typo that looks least like one.
    "typos": 1,
    "typo_edits": 1,
    "typo_length": 1,
    "typo_in_given_names": 1,
    "typo_counts": 2,  # how many records use each spelling
    "typo_words": 2,  # whether each spelling is in the dictionary
    "typo_sort": EDIT_SORTS,
    # Numbers and dates.
    "amounts": 1,
    "near_in_ratio": 1,
    "near_in_size": 1,
    "near_in_rank": 1,
    # Only a join sets these, to 1 or -1. There the query is on the left, and may hold noise that the other lacks.
    "left_has_more": 1,
    "left_is_longer": 1,
    # The share of the equal tokens that are in the dictionary. An extra word changes a description more than a name.
    "equal_words": 1,
    # Words of any language, and personal names. A word that a language knows is seldom a slip for another.
    "typo_known": 2,  # whether each spelling is such a word or name
    "typo_names": 2,
    "typo_common": 2,  # whether each is a common word
    "unmatched_known": 2,  # shares of the tokens that have no partner
    "unmatched_names": 2,
    "equal_names": 1,  # the share of the equal tokens that are names
    "unmatched_version": 2,  # a word such as "acoustic"
    "other_quantity": 1,  # both cells have a number with a unit, and they differ
    "run_of_starts": 1,  # a token is made of the starts of the other cell's tokens, as in "jsmith"
    "romanised": 1,  # one cell is in another script, and the other features describe it in Latin letters
}
FEATURES = np.dtype([(name, np.float32, (size,) if size > 1 else ()) for name, size in _SIZES.items()])
WIDTH = sum(_SIZES.values())


def places(*names: str) -> list[int]:
    """Where the values of these features lie among the `WIDTH`."""
    starts = dict(zip(_SIZES, accumulate(_SIZES.values(), initial=0), strict=False))
    return [starts[name] + at for name in names for at in range(_SIZES[name])]
