"""A pass reads the facts of a program, and returns the new source and its diagnostics."""
