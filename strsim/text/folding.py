"""Letters that have two standard forms with one meaning. Each becomes one letter or none, so offsets can be kept."""

import unicodedata
from functools import cache
from importlib.resources import files

FOLDED_SCRIPTS = r"[\u0600-\u1fff\u3040-\U0003ffff]"  # holds every character that is folded
_ARABIC = dict(zip("أإآٱىیېےئؤکڪةۀۃہەھ", "اااايييييوككهههههه", strict=True))
_OPTIONAL_MARKS = (0x640, 0x670, *range(0x64B, 0x660))  # tatweel and vowel marks
_KANA_STEP = ord("ア") - ord("あ")


@cache
def letter_folds() -> dict[str, str]:
    """For text in NFKC: simplified ideographs, katakana, plain Arabic letters and ASCII digits.

    >>> "".join(letter_folds().get(letter, letter) for letter in "臺灣 沢 さくら ۴")
    '台湾 泽 サクラ 4'
    """
    _, old, new = files("strsim.text").joinpath("tables", "han_variants.txt").read_text("utf-8").splitlines()
    kana = {chr(point): chr(point + _KANA_STEP) for point in (*range(ord("ぁ"), ord("ゕ")), ord("ゝ"), ord("ゞ"))}
    digits = {digit: str(unicodedata.decimal(digit)) for digit in map(chr, range(0x660, 0x1A00)) if digit.isdecimal()}
    marks = dict.fromkeys(map(chr, _OPTIONAL_MARKS), "")
    return dict(zip(old, new, strict=True)) | kana | {"ヶ": "ケ", "ヵ": "カ"} | _ARABIC | marks | digits
