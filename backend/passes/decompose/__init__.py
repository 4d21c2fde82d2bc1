"""Decomposes tensor operations into simpler ones, whose storage can state a memory space."""
