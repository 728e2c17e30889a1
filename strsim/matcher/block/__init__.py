"""From `Records` to `Candidates`: the pairs that are worth scoring."""
