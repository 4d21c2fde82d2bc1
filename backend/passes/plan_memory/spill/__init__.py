"""Makes a planned program fit its memory limits, by moving, parking and refilling buffers."""
