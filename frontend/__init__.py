"""Text to IR, IR to terms, and edits that keep the text."""
