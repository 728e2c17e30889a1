"""`strsim serve`: a `Lookup` behind the Reconciliation Service API 0.2. Start at `server.py`."""
