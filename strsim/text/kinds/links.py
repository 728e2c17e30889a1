"""Web addresses. The forms that open one page are one value."""

from urllib.parse import unquote

import polars as pl

from strsim.text.editing import replaced, sorted_items, where

ITEM = r"(?i)(?:https?://|www\.)[^\s;|]*[^\s,;|]"
_LINK = (
    r"(?i)^(?:https?://|www\.)\S+(?:[\s,;|]+(?:https?://|www\.)\S+)*$|^(?:[a-z0-9-]+\.)+(?:[a-z]{2,}/\S*|com|org|net)$"
)
_TRACKING = r"^(?:utm_\w+|[fgd]clid|fbclid|msclkid|[gw]braid|yclid|igshid|mc_[ce]id|_ga|_gl|_hs\w+|mkt_tok|ref_src)=|^$"


def recognises(values: pl.Series) -> pl.Series:
    return values.str.contains(_LINK)


def standard(values: pl.Series) -> pl.Series:
    """The host, the path and the sorted parameters, as words.

    >>> standard(pl.Series(["HTTP://www.Oak.example:80/a%20b/index.html?utm_source=x&p=2#top"])).item()
    'oak.example a b p=2'
    """
    links = replaced(values.str.strip_chars(), r"(?:%[0-9A-Fa-f]{2})+", unquote).str.to_lowercase()
    links = links.str.replace(r"^(?:https?:)?(?://)?(?:www\d?\.)?", "").str.replace(r"#(?:[^/!].*)?$", "")
    links = links.str.replace(r"^([^/?:]+?)\.?(?::80|:443)?(/|\?|$)", "${1}${2}")
    links = where(links.str.replace(r"/(?:index|default)\.(?:html?|php|aspx?)(\?|$)", "${1}"), r"\?", _untracked)
    return links.str.replace_all(r"[/\s]+", " ").str.strip_chars().replace("", None)


def _untracked(links: pl.Series) -> pl.Series:
    page, query = links.str.splitn("?", 2).struct.unnest()
    kept = query.str.split("&").list.eval(pl.element().filter(~pl.element().str.contains(_TRACKING)))
    return page + " " + sorted_items(kept).list.join(" ")
