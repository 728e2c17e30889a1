"""Finds the prose in marked-up text, and the files of a project that hold prose."""
