"""`strsim.pairs` and `strsim.matrix`, which apply one named measure."""
