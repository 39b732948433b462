"""Vectors for the tags attachment, which is a convention and no standard."""
