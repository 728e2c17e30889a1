"""Compares the rows of tables, each as a document."""
