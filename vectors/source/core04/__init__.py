"""The core-04 vectors, one module for each topic. Every vector descends from one of `bases.ORIGINS`."""
