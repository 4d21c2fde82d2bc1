"""What the scalar operations of arith, index and math mean, for the interpreter and the prover.

`definitions` says it once, in terms of the primitives of an algebra. `concrete` has those on Python
numbers, and `oracle.symbolic.algebra` has them on z3's terms.
"""
