"""Vectors for draft-ietf-vcon-vcon-core-02."""
