"""The field set: vectors in the shapes that public producers write. docs/field.md has the survey."""
