"""Normalising text into the hidden keys that are compared."""
