"""Runs large structured operations on numpy's arrays, with the results of the plain interpreter.

`algebra` has the primitives of `oracle.scalars` on arrays, `lanes` the values that a body then
computes with, and `nests` runs a loop nest. Nothing imports them before an operand is large.
"""
