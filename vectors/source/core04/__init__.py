"""The core-04 vectors, one module for each topic. Every vector descends from `bases.MINIMAL`."""
