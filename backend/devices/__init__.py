"""What the passes about GPUs share."""
