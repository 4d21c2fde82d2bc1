"""The phase that lowers a block's peak before its buffers are placed."""
