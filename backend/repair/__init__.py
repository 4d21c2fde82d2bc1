"""Finds the cheapest copies that resolve the conflicts between memory spaces."""
