"""`strsim.join` and `strsim.Lookup`. Start at `job.py`."""
