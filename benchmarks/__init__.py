"""Measurements of the referee. `python -m benchmarks --help` lists them."""
