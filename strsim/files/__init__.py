"""Tables, documents and word lists, from and to files."""
