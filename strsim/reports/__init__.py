"""Pages and review files, drawn from results."""
