"""Writes inferred memory spaces into a program, and repairs their conflicts."""
