"""Options, flags and a project's configuration."""
