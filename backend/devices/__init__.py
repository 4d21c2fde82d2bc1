"""Carries out what rules/staging and rules/queues decide for the passes about GPUs."""
