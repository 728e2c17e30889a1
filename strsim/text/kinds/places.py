"""Coordinates, in one cell or in two columns, and the distance between two."""

import re

import numpy as np
import polars as pl

from strsim.runtime.arrays import Floats
from strsim.text.kinds.amounts import as_numbers

EARTH_RADIUS = 6_371_000.0  # metres
SUBKINDS = ("point", "latitude", "longitude")
_AXES = {
    "latitude": (re.compile(r"\b(lat|latitud[eo]?|latitudine|breite|breitengrad)\b|緯度|纬度|широта"), 90),
    "longitude": (re.compile(r"\b(lon|lng|long|longitud[eo]?|longitudine|längengrad)\b|経度|经度|долгота"), 180),
}
_DEGREES = r"[-+]?[0-9]{1,3}\.[0-9]{2,}"
_POINT = rf"^[(\[]?\s*(?<lat>{_DEGREES})°?\s*[,; ]\s*(?<lon>{_DEGREES})°?\s*[)\]]?$"
_WELL_KNOWN_TEXT = rf"(?i)^point ?\(\s*({_DEGREES}) +({_DEGREES})\s*\)$"  # the longitude comes first


def axis_named(header: str) -> str | None:
    """`header` is in lower case, with spaces between its words."""
    return next((axis for axis, (pattern, _) in _AXES.items() if pattern.search(header)), None)


def are_degrees(values: pl.Series, axis: str) -> pl.Series:
    return (as_numbers(values).abs() <= _AXES[axis][1]).fill_null(False)


def standard(values: pl.Series) -> pl.Series:
    """The latitude and the longitude, from one cell. Null where it is no point.

    >>> standard(pl.Series(["(51.5880, -2.998)", "POINT (-2.998 51.588)"])).to_list()
    ['51.588 -2.998', '51.588 -2.998']
    """
    parts = values.str.strip_chars().str.replace(_WELL_KNOWN_TEXT, "${2} ${1}").str.extract_groups(_POINT)
    latitudes, longitudes = (part.cast(pl.Float64) for part in parts.struct.unnest())
    points = latitudes.cast(pl.String) + " " + longitudes.cast(pl.String)
    return points.set((latitudes.abs() > 90) | (longitudes.abs() > 180), None)


def _degrees(*forms: pl.Series) -> list[Floats]:
    """North and east, from points or else latitudes and longitudes."""
    parts = forms if len(forms) == 2 else forms[0].str.split_exact(" ", 1).struct.unnest()
    return [part.cast(pl.Float64, strict=False).to_numpy() for part in parts]


def as_one_number(points: pl.Series) -> Floats:
    """Near points get near numbers. Far ones may too, by chance, so their distance must still be checked."""
    north, east = _degrees(points)
    return np.abs(north) + np.abs(east)


def positions(*forms: pl.Series) -> Floats:
    """[place, 3] in metres from the Earth's centre, from points or else latitudes and longitudes. NaN if unknown."""
    north, east = map(np.radians, _degrees(*forms))
    north = np.where((north == 0) & (east == 0), np.nan, north)  # 0, 0 is typed for a place that was not found
    return EARTH_RADIUS * np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])


def gaps_in_words(metres: Floats) -> pl.Series:
    """Null for NaN.

    >>> gaps_in_words(np.array([0.2, 12_340, np.nan])).to_list()
    ['the places are 1 m apart', 'the places are 12.3 km apart', None]
    """
    gap, sentence = pl.col("gap").fill_nan(None), "the places are {} {} apart"
    near = pl.format(sentence, gap.ceil().cast(pl.Int64), pl.lit("m"))
    far = pl.format(sentence, (gap / 1000).round(1), pl.lit("km"))
    return pl.DataFrame({"gap": metres}).select(pl.when(gap < 1000).then(near).otherwise(far)).to_series()
