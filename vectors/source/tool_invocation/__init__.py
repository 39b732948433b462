"""draft-petrie-vcon-tool-invocation-00."""
