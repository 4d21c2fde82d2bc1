"""Reads the patterns of MLIR's pdl dialect as `refine` rules."""
