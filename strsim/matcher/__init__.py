"""Blocks, scores and clusters. Knows nothing of files or flags."""
