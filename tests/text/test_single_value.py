"""The quick cleaning of one value equals that of a column."""

import random

import polars as pl
import pytest

from strsim.matcher.prepare.fields import Cleaning
from strsim.text import lexicon
from strsim.text.kinds import WORDY_KINDS
from strsim.text.numerals import number_forms

WORDS = [
    *(
        word
        for word in lexicon.words_of(
            "abbreviations", "legal_forms", "street_words", "stand_ins", "european_streets", "units"
        )
        if word.isascii()
    ),
    *list(number_forms())[::3],
    *"C# C++ -5 5% <3 &amp; &eacute; CÃ´tÃ© Łódź ŉ Ŀ “q” – ’ $ ^ [ \\ ~ 1.5L 6x33cl".split() * 4,
    *["1000ml", "0,5", "Ahornweg"] * 12,
    *"Oak ELM Café Müller mueller big blue 23rd 7 Lindenstrasse O'Neil U.S.A. a b co sa the and N/A ß Ø x+".split()
    * 12,
]


@pytest.mark.parametrize("kind", WORDY_KINDS)
def test_it_equals_the_cleaning_of_a_column(kind):
    rng, own, found = random.Random(kind), {"big blue": "ibm", "elm": ""}, {"mueller": "muller"}
    gaps = [" "] * 8 + [", ", "-", ". ", " & ", "/", ".", "", " (", "*", "_", "'"]
    values = ["".join(rng.choice(WORDS) + rng.choice(gaps) for _ in range(rng.randint(1, 4))) for _ in range(3000)]
    expected = Cleaning(forms=own).comparable(pl.Series(values), kind, found)[0]
    quick = Cleaning(forms=own).of_words(kind, found)
    answered = [
        (value, form, slow) for value, slow in zip(values, expected, strict=True) if (form := quick.of_value(value))
    ]
    assert len(answered) > 2500
    assert [entry for entry in answered if entry[1] != entry[2]] == []
