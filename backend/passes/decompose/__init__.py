"""Spells out tensor operations in simpler ones, whose storage can state a memory space."""
