"""Proves with z3 that one function refines another: see `refinement.prove`."""
