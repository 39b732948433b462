"""Vectors for draft-howe-vcon-wtf-extension-02."""
