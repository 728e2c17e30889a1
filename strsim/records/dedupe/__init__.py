"""`strsim.dedupe`. Start at `job.py`."""
