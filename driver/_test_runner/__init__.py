"""Holds what happens against the comments of annotated MLIR."""
