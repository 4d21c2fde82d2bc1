"""Derivations of facts, for `why` and the report."""
