"""What a summary says of the user's rules."""

from strsim.records.inputs.spec import MatchSpec
from strsim.wording import quoted


def describe_rules(spec: MatchSpec) -> list[str]:
    rules = [f"equal {quoted(name)} is a match" for name in spec.same]
    rules += [f"{quoted(name)} must be within {tolerance.text}" for name, tolerance in spec.within.items()]
    rules += [
        f"{quoted(left)} is {quoted(right)} on the right" for left, right in spec.right_names.items() if left != right
    ]
    rules += [f"ignored text like {quoted(pattern)}" for pattern in spec.cleaning.patterns]
    return [f"rules: {'; '.join(rules)}"] if rules else []
