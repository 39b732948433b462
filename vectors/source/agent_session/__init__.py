"""Vectors for draft-howe-vcon-agent-session-00."""
