"""The result log, and all that is computed from it."""
