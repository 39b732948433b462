"""Interop events: every writer against every reader, live or through files."""
