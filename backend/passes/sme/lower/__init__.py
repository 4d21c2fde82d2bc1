"""Turns operations on SME virtual tiles into the `arm_sme.intr` operations that name them."""
