"""The live review: a page on the loopback address whose answers are saved and applied at once."""
