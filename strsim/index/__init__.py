"""Finds every pair of strings within a threshold exactly, with filters that spare it from scoring most pairs."""
