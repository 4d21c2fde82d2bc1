"""Reads MLIR text."""
