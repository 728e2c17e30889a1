"""Labelled tables, and the fit of the shipped weights."""
