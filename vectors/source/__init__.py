"""The sources of the golden vectors. `python -m vectors.source` writes the files and the manifests."""
