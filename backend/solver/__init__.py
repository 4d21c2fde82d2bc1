"""Questions about indices that ranges leave open, put to z3."""
