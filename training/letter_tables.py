"""Builds the tables of Chinese and Japanese character variants, from OpenCC, and of Latin spellings, from anyascii."""

import unicodedata
from pathlib import Path

TABLES = Path(__file__).parents[1] / "strsim/text/tables"
_IDEOGRAPHS = (range(0x3400, 0xA000), range(0x20000, 0x2A6E0))
_NAME_FORMS = dict(zip("髙﨑嵜𠮷邉嶋嶌濵栁冨", "高崎崎吉邊島島濱柳富", strict=True))  # in Japanese family names
_ROMANISED = (range(0x3B1, 0x3CA), range(0x430, 0x500), range(0x901, 0x94E), range(0x1100, 0x1113))
_ROMANISED += (range(0x1161, 0x1176), range(0x11A8, 0x11C3), range(0x30A1, 0x30FD))
# What passports and national schemes write besides, or before, anyascii's spelling. A dash is no letter.
_OTHER_SPELLINGS = """
в v w f ff|г g h gh gu|е e ye ie je yo io jo o|ж zh z j sh sch|з z s|и i y|й y i j -|к k c ck|с s ss|у u ou oo|ф f ph
х kh h ch x|ц ts c tz z tc cz|ч ch c tch tsch cz|ш sh s sch ch sz|щ shch sch sc s sh shh sht st chtch schtsch szcz
ъ - a u ie y|ы y i|ь - i y j|э e eh|ю yu iu ju u iou you|я ya ia ja a|ий iy y i|ый y iy i|кс ks x|дж dzh j dj dsch
ия iya ia|і i y|ї yi i ji|є ye ie je e|ў u w|ђ dj d|ј j y i|ћ c ch|џ dz dzh|қ q k|ғ gh g|ә a e|ө o|ү u|ұ u|ң ng n
β v b|γ g y gh|δ d dh th|η i e h|κ k c|ξ x ks|ρ r rh|σ s ss|υ y i u|φ f ph|χ ch h kh x|ω o w|ου ou u oo|αι ai e ae
ει ei i|οι oi i oe|αυ av af au|ευ ev ef eu|μπ mp b mb|ντ nt d nd|γκ gk g ng nk|γγ ng g|γι gi y yi|τζ tz j dj
λλ ll l|νν nn n|σσ ss s|ππ pp p|μμ mm m|ττ tt t|κκ kk k|ρρ rr r
ं n m ng|ँ n -|़ -|् -|ा a aa|आ a aa|ी i ee|ई i ee|ू u oo|ऊ u oo|ृ ri r|ऋ ri r|े e ay|ै ai e|ौ au ou o|च ch c|छ chh ch
ज j z|ड d r|त t th|फ ph f|व v w|श sh s|ष sh s|ह h
ᄀ g k|ᄁ kk gg|ᄃ d t|ᄅ r l n -|ᄇ b p|ᄉ s sh|ᄋ -|ᄌ j ch|ᄎ ch|ᅡ a ah ar|ᅥ eo u o ou|ᅧ yeo yu yo you|ᅩ o oh|ᅬ oe oi
ᅮ u oo woo|ᅲ yu yoo you|ᅳ eu u|ᅴ ui ee i|ᅵ i ee yi lee li ri rhee|ᆨ k g ck|ᆯ l r|ᆸ p b
シ shi si|チ chi ti|ツ tsu tu|フ fu hu|ジ ji zi|ヂ ji zi di|ヅ zu du|ヲ o wo|ン n m|ウ u - o h|オ o - h|ッ - k s t p c
ー - a i u e o h|ファ fa|フィ fi|フェ fe|フォ fo|ティ ti|ディ di|シェ she|ジェ je|チェ che
"""


def _is_everyday_chinese(character):
    return b"\xb0" <= character.encode("gb2312", "ignore") < b"\xd8"


def han_variants():
    """Each traditional, regional or Japanese form, and the simplified one."""
    from opencc import OpenCC

    japanese, *chinese = (OpenCC(name).convert for name in ("jp2t", "t2s", "tw2s", "hk2s"))

    def simplified(character):
        return next((new for convert in chinese if (new := convert(character)) != character), character)

    folds = dict(_NAME_FORMS)
    for old in (chr(point) for block in _IDEOGRAPHS for point in block):
        new = simplified(old)
        if new == old and not _is_everyday_chinese(old):  # 欠 is short for 缺 in Japan, but another word in China
            new = simplified(japanese(old))
        if new != old and len(new) == 1:
            folds.setdefault(old, new)

    def final(character):
        seen = []
        while character in folds and character not in seen:
            seen.append(character)
            character = folds[character]
        return min(seen[seen.index(character) :]) if character in seen else character

    return {old: final(old) for old in folds if final(old) != old}


def latin_spellings():
    """For a letter or two, their spellings, with the commonest first."""
    from anyascii import anyascii

    found = {
        letters: list(spellings)
        for letters, *spellings in map(str.split, _OTHER_SPELLINGS.strip().replace("\n", "|").split("|"))
    }
    for letter in (chr(point) for block in _ROMANISED for point in block):
        if unicodedata.category(letter)[0] in "LM" and not letter.isupper():
            found.setdefault(letter, []).append("".join(filter(str.isalpha, anyascii(letter).lower())) or "-")
    for consonant in map(chr, range(0x915, 0x93A)):  # each holds an a, which is not always spoken
        found[consonant] += [f"{spelling}a" for spelling in found[consonant]]
    for syllable in "キギシジチヂニヒビピミリ":
        for small, vowel in zip("ャュョ", "auo", strict=True):
            starts = (spelling[:-1] for spelling in found[syllable])
            found[syllable + small] = [start + "y" * (start not in ("sh", "ch", "j")) + vowel for start in starts]
    return {letters: list(dict.fromkeys(found[letters])) for letters in sorted(found)}


def write_letter_tables():
    folds = dict(sorted(han_variants().items()))
    head = "# Ideographs, then what each is read as. From OpenCC (Apache-2.0), by training/letter_tables.py."
    (TABLES / "han_variants.txt").write_text(f"{head}\n{''.join(folds)}\n{''.join(folds.values())}\n", "utf-8")
    head = "# A letter or two, then their Latin spellings. From anyascii (ISC) and training/letter_tables.py."
    lines = (", ".join([letters, *spellings]) for letters, spellings in latin_spellings().items())
    (TABLES / "latin_spellings.txt").write_text("\n".join([head, *lines, ""]), "utf-8")


if __name__ == "__main__":
    write_letter_tables()
