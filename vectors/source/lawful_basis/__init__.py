"""Vectors for draft-howe-vcon-lawful-basis-02."""
