"""--plan-memory."""
