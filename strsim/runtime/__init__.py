"""How work runs: on threads or Dask, as compiled kernels, over flat arrays."""
