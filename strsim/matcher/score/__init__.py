"""From `Candidates` to `ScoredPairs`: features, and the fitted networks that turn them into chances."""
