"""draft-howe-vcon-wtf-extension-00."""
