"""The caller's tables and options, turned into the types that the jobs use."""
