"""The structure of a program, as rows for the rules."""
