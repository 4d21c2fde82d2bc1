"""A pass reads facts, records its changes in an editor, and returns its diagnostics."""
