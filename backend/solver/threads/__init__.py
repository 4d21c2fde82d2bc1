"""Decides whether two threads can touch one cell, for the accesses that the rules leave open."""
