"""Vectors for draft-howe-vcon-sip-signaling-00."""
