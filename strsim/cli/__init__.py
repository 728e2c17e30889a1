"""The command line: one module a command, each of which reads, calls the library and writes."""
