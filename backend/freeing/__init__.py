"""Carries out what rules/freeing decides for --insert-deallocs."""
