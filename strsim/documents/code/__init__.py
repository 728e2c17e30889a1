"""Compares source code by its tokens."""
