"""Writes inferred memory spaces into a program."""
