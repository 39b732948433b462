"""draft-howe-vcon-mcp-session-00."""
