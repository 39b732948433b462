"""Plumbing that knows nothing of any draft: JSON, dates, pointers, limits, files and safe text."""
