"""The core-05 vectors: those shared with core-04 (see `bases`), and one module for each topic that is new."""
