"""Measures on two values, and the table that lists them."""
