"""What tells one product from another in its title or in a column: the model number, the size and the colour."""

from functools import cache

import polars as pl

from strsim.text.lexicon import lines_of

# A word of letters and digits, or a part number of nine digits. A number and a unit, as in 1400rpm, is no model.
_MODEL = (
    r"\b(?:[a-z]+[0-9][a-z0-9]*[0-9][a-z0-9]*|[0-9]+[a-z]+[0-9][a-z0-9]*|[a-z]{2,4} [0-9]{3,}[a-z][a-z0-9]*"
    r"|[a-z]{2,4}[0-9][a-z]{2,5}|[0-9]{6} [0-9]{3}|[0-9]{3} [0-9]{6})\b"
)
_SPECIFICATION = (
    r"\b(?:[0-9]+(?:x[0-9]+)+[a-z]*|(?:[a-z]+ )?[0-9]+(?:rpm|mah|hz|[mg]hz|mp|inch|in|p|i|dpi|mbps|x|v|k|cc|pcs?)"
    r"|(?:ipx?|lga|ddr|usb|sata|cat|hdr|iso|din|win|uk|eu|us)[0-9]+[a-z]?)\b"
)
_ACCESSORY = r"\b(?:for|fur|pour|para|compatible|fits|replacement|spare)\b"
_KIT, _ALONE = r"\b(?:kit|bundle)\b", r"\b(?:body|bare|(?:tool|unit|console) only)\b"
_GARMENT_SIZES = {
    **{size: size for size in ("xxs", "xs", "s", "m", "l", "xl", "xxl", "xxxl")},
    **{"small": "s", "medium": "m", "large": "l", "x small": "xs", "x large": "xl", "extra large": "xl"},
    **{"extra small": "xs", "xx large": "xxl", "2xl": "xxl", "3xl": "xxxl"},
}
SHORTEST_MODEL, SHORTEST_OWN_MODEL = 4, 6  # characters. Several makers may use a short one


@cache
def _colours() -> dict[str, str]:
    return {name: line[0] for line in lines_of("colours") for name in line}


def colours(forms: pl.Series) -> pl.Series:
    return forms.str.extract_all(rf"\b(?:{'|'.join(_colours())})\b").list.eval(pl.element().replace(_colours()))


def differ_in_colour(left: pl.Series, right: pl.Series) -> pl.Series:
    ours, theirs = colours(left), colours(right)
    return (ours.list.len() > 0) & (theirs.list.len() > 0) & (ours.list.set_intersection(theirs).list.len() == 0)


def differ_only_in_colour(left: pl.Series, right: pl.Series) -> pl.Series:
    """For titles. Shops name a finish in many ways, so a colour decides only where the rest is the same."""
    ours, theirs = (
        side.str.replace_all(rf" ?\b(?:{'|'.join(_colours())})\b", "").str.strip_chars() for side in (left, right)
    )
    return (ours == theirs) & differ_in_colour(left, right)


def are_kit_and_item(left: pl.Series, right: pl.Series) -> pl.Series:
    """One title says that it is a kit, and the other that it is the main item alone."""
    (ours, theirs), alone = (side.str.contains(_KIT) for side in (left, right)), right.str.contains(_ALONE)
    return (ours & ~theirs & alone) | (theirs & ~ours & left.str.contains(_ALONE))


def garment_sizes(forms: pl.Series) -> pl.Series:
    return forms.replace_strict(_GARMENT_SIZES, default=None, return_dtype=pl.String)


def models(forms: pl.Series) -> pl.Series:
    """The model numbers of each normalised title, with no spaces.

    >>> models(pl.Series(["orla wk2810gb 1400rpm washer ip67", "dcs 6010l camera"])).to_list()
    [['wk2810gb'], ['dcs6010l']]
    """
    found = forms.str.replace_all(_SPECIFICATION, ",").str.extract_all(_MODEL)
    model = pl.element().str.replace(" ", "", literal=True)
    return found.list.eval(model.filter(model.str.len_bytes() >= SHORTEST_MODEL))


def compare_models(left: pl.Series, right: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Marks the pairs of titles that name one model, and those that name two. Spaces in a model do not count."""
    sides = [
        (models(ours), theirs.str.replace_all(" ", "", literal=True)) for ours, theirs in ((left, right), (right, left))
    ]
    firsts = [found.list.first() for found, _ in sides]
    shown = [other.str.contains(pl.lit(first), literal=True) for first, (_, other) in zip(firsts, sides, strict=True)]
    is_shared = [
        (there & (first.str.len_bytes() >= SHORTEST_OWN_MODEL)).fill_null(False)
        for there, first in zip(shown, firsts, strict=True)
    ]
    is_mutual = shown[0].fill_null(True) & shown[1].fill_null(True)
    is_mutual |= firsts[0].str.starts_with(pl.lit(firsts[1])) | firsts[1].str.starts_with(pl.lit(firsts[0]))
    are_one = (is_shared[0] | is_shared[1]) & is_mutual
    for pattern in (_ACCESSORY, _KIT, _ALONE):
        are_one &= left.str.contains(pattern) == right.str.contains(pattern)
    has_any = [other.str.find_many(found).list.len() > 0 for found, other in sides]
    return are_one, firsts[0].is_not_null() & firsts[1].is_not_null() & ~has_any[0] & ~has_any[1]
