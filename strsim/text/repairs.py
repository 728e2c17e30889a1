"""Letters that were stored as HTML entities, or as UTF-8 read in the Windows code page."""

import html

import polars as pl

from strsim.text.editing import has, replaced

_ENTITY = r"&(?:[A-Za-z][A-Za-z0-9]{1,9}|#\d{2,6}|#[xX][0-9A-Fa-f]{2,5});"
_WINDOWS_BYTES = {char: byte for byte in range(0x80, 0xA0) if (char := bytes([byte]).decode("cp1252", "ignore"))}
_LATER_BYTE = f"[\\u0080-\\u00bf{''.join(_WINDOWS_BYTES)}]"
_MISREAD = f"[Â-ÅÎ-Ñ×-Ù]{_LATER_BYTE}|[à-ï]{_LATER_BYTE}{{2}}"


def _decoded(misread: str) -> str:
    return bytes(_WINDOWS_BYTES.get(char, ord(char)) for char in misread).decode("utf-8", "ignore") or misread


def repaired(values: pl.Series) -> pl.Series:
    """
    >>> repaired(pl.Series(["Ren&eacute; &amp;amp; Co", "CÃ´tÃ©", "R&D; São Tomé"])).to_list()
    ['René & Co', 'Côté', 'R&D; São Tomé']
    """
    if not has(values, "&[#A-Za-z]|[Â-ï]"):
        return values
    for _ in range(2):  # text that passed through two careless programs is damaged twice
        values = replaced(replaced(values, _ENTITY, html.unescape), _MISREAD, _decoded)
    return values
