"""Finds every pair of strings within a threshold while scoring almost none of the rest."""
