"""Runs the stages on queries and a table to look them up in, for `join` and `Lookup`."""
