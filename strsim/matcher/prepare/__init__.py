"""From columns to `Records`: kinds, standard forms, and distinct values with their counts."""
