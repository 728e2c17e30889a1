"""Kernels are tested with bounds checks on. A cached kernel would ignore that, so the cache starts empty."""

import atexit
import os
import shutil
import tempfile

from hypothesis import HealthCheck, settings

if "NUMBA_BOUNDSCHECK" not in os.environ:  # workers and subprocesses inherit both settings
    os.environ["NUMBA_BOUNDSCHECK"] = "1"
    os.environ["NUMBA_CACHE_DIR"] = tempfile.mkdtemp(prefix="strsim-kernels-")
    atexit.register(shutil.rmtree, os.environ["NUMBA_CACHE_DIR"], ignore_errors=True)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
