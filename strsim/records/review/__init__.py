"""What people check, decide and save, for both `dedupe` and `join`."""
