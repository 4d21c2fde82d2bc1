"""Proves with z3 that one function refines another. Importing this package imports z3."""
