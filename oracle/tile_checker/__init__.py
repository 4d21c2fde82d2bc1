"""Proves that a program with `tile_id`s computes what the program without them did."""
