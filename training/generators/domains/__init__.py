"""The subjects of generated tables. A maker takes the draws and a row count, and returns a Recipe."""
