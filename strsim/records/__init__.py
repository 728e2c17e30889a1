"""The jobs on whole tables."""
