"""Benchmarks of the real server. docs/performance.md has the method and the figures."""
