"""Reads rule files and evaluates them with egglog."""
