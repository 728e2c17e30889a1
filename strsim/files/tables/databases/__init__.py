"""Tables in SQLite, DuckDB and PostgreSQL. `access.py` is the way in and out."""
