"""Runs the rules, colours tiles and edits programs."""
