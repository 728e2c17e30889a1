"""Normalising text into the hidden keys that are compared, and what is known about words."""
