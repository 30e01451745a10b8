"""Benchmarks. `python -m bench --help` lists them, and docs/performance.md gives the method."""
