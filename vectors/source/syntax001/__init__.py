"""Vectors for syntax 0.0.1 (draft-ietf-vcon-vcon-container-01)."""
