"""`eggcrate soundness`: checks the rules and the passes against the oracle."""
