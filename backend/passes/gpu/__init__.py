"""The passes about GPUs: device memory, queues and streams."""
