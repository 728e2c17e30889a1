"""From `Candidates` to `ScoredPairs`: the evidence on each pair, and the fitted chance that it is one thing."""
