"""The format language: one string describes the custom syntax of an operation."""
