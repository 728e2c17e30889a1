"""Finds the passages that documents share."""
