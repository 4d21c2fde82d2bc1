"""Orders rules into strata, and runs them on demand."""
