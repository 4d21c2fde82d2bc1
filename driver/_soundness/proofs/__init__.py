"""Proves rewrites of scalars with z3. docs/proofs.md describes the method."""
