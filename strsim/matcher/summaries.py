"""What a summary says of the automatic mode's choices."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from strsim.matcher.prepare.fields import Field
from strsim.wording import counted, listed, quoted

MOST_FIELDS_NAMED = 10


def describe_fields(fields: Sequence[Field], shares: Sequence[float], ignored: Mapping[str, str]) -> list[str]:
    ranked = sorted(zip(shares, fields, strict=True), key=lambda pair: -pair[0])
    said = [
        f"{quoted(field.name)} as {field.kind}" + (f" ({share:.0%})" if len(fields) > 1 else "")
        for share, field in ranked[:MOST_FIELDS_NAMED]
        if share >= 0.015
    ]
    rest = f" and {counted(len(fields) - len(said), 'lighter column')}" if len(fields) > len(said) else ""
    by_reason = defaultdict(list)
    for name, reason in ignored.items():
        by_reason[reason].append(name)
    return [
        f"compared {', '.join(said)}{rest}",
        *(f"left out {listed(names)}: {why}" for why, names in by_reason.items()),
    ]


def describe_threshold(threshold: float) -> str:
    return f"threshold {threshold:g}, as the chance of a match"
