"""The `vcon-conformance` command, one module for each subcommand."""
