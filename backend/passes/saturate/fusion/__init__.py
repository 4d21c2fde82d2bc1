"""Fusion: which tensors are stored, and which are computed where they are read."""
