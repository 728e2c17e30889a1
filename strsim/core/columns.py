"""A column given where one value belongs. Read as a sequence of words, it would get a score that means nothing."""

from strsim.errors import InputError


def refuse_columns(*values: object) -> None:
    """A Series of numbers is left alone, since it can be one vector."""
    for value in values:
        if isinstance(value, str):
            continue
        names = {own.__name__ for own in type(value).__mro__ if own.__module__.startswith(("pandas", "polars"))}
        holds_numbers = str(getattr(value, "dtype", "")).lower().startswith(("int", "uint", "float", "bool"))
        if names & {"Series", "Expr", "DataFrame"} and not holds_numbers:
            raise InputError(
                "this compares two single values, not columns; strsim.rowwise(a, b, measure=...) compares columns row "
                "by row. For one sequence of words, pass a list"
            )
