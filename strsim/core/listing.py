"""A measure as `strsim measures` and the docs describe it."""

from strsim.core.definition import Measure, Options
from strsim.core.registry import parsed
from strsim.errors import StrsimError


def described(measure: Measure) -> dict[str, str]:
    span = "distance 0 up" if measure.span is None else f"from {measure.span[0]:.2g} to {measure.span[1]:g}"
    is_indexed = measure.edits or measure.key or measure.is_for_documents
    many = "not for tables" if measure.name == "error-rate" else "index" if is_indexed else "scan"
    return {
        "measure": measure.name,
        "as": measure.kind,
        "range": span,
        "formula": measure.formula,
        "edge_cases": measure.edge_cases,
        "example": _worked_example(measure),
        "search": many,
    }


def _worked_example(measure: Measure) -> str:
    values = " and ".join(f"`{value}`" for value in measure.example)
    try:
        found = measure.compare(
            parsed(measure.example[0], measure.kind), parsed(measure.example[1], measure.kind), Options()
        )
    except StrsimError:  # an extra is not installed
        return values
    figures = {"distance": found.distance if measure.shows_distance else None, "similarity": found.similarity}
    return f"{values}: " + ", ".join(f"{name} {figure:.3g}" for name, figure in figures.items() if figure is not None)
