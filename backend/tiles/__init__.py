"""Allocates SME virtual tiles."""
