"""`eggcrate soundness`: holds the rules and the passes against the oracle."""
