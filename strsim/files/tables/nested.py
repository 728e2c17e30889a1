"""A column of any Polars type as JSON text."""

import polars as pl


def as_json(column: pl.Series) -> pl.Series:
    """Null stays null. Bytes are written in hexadecimal, at any depth."""
    wrapped = column.to_frame("v").select(pl.struct(v=_without_bytes(pl.col("v"), column.dtype)).struct.json_encode())
    text = wrapped.to_series().str.strip_prefix('{"v":').str.strip_suffix("}")
    return text.set(column.is_null(), None).alias(column.name)


def _without_bytes(values: pl.Expr, dtype: object) -> pl.Expr:
    if dtype == pl.Binary:
        return values.bin.encode("hex")
    if "Binary" not in str(dtype):
        return values
    if isinstance(dtype, pl.Struct):
        fields = (
            _without_bytes(values.struct[place], field.dtype).alias(field.name)
            for place, field in enumerate(dtype.fields)
        )
        return pl.when(values.is_not_null()).then(pl.struct(fields))
    if isinstance(dtype, pl.List | pl.Array):
        return values.cast(pl.List(dtype.inner)).list.eval(_without_bytes(pl.element(), dtype.inner))
    return values
