"""Carries out what rules/transforms/insert_deallocs decides for --insert-deallocs."""
