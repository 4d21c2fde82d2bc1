"""The rule language: reads rule files, and compiles them to egglog."""
