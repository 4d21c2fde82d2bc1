"""Shows results as text, JSON, CSV, SARIF and DOT, and in notebooks."""
