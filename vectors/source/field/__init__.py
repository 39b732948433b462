"""The field set: vectors in the shapes that public producers write. docs/strength.md has the survey."""
