"""Turns tensors into memrefs, as the rules decide."""
