"""Vectors for syntax 0.3.0 (draft-ietf-vcon-vcon-core-00)."""
