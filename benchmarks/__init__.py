"""Scripts that reproduce each figure in the docs. Run one as `python -m benchmarks.NAME`."""
