"""Runs the stages on the rows of one table, for `dedupe`."""
