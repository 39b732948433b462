"""Vectors for draft-howe-vcon-provenance-00, of which only secondary sources were to be had."""
