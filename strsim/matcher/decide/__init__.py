"""From `ScoredPairs` to clusters or matches, under the rules and decisions that the user gave."""
