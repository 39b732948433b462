"""Our speed beside what users would pick instead. `python -m benchmarks --help` says how to run it."""
