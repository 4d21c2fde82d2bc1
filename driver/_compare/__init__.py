"""Checks that functions do after a pass what they did before it."""
