"""Evaluates operations on constants, such as the weights of a network. See docs/weights.md."""
