"""Vectors for syntax 0.0.2 (draft-ietf-vcon-vcon-container-03)."""
