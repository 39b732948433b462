"""Holding a run against its past, which is a baseline or an earlier run."""
