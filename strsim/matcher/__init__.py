"""Finds matching records in four stages: prepare, block, score and decide. It knows nothing of files or flags."""
