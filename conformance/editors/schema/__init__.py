"""`spec schema`: our own JSON Schema for a revision."""
