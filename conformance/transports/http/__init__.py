"""Servers that are driven over HTTP, as their manifest describes."""
