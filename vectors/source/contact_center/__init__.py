"""Vectors for draft-ietf-vcon-cc-extension-02."""
