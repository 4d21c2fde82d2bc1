"""Simplifies control flow, whatever effects it holds."""
