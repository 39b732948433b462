"""Vectors for draft-ietf-vcon-vcon-core-03."""
