"""From refusals of valid documents to their causes. docs/diagnosis.md has a worked example."""
