"""Suggestions from a word list, for single words and for running text."""
