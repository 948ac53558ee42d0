"""Fuzzing the parsers: `python -m benchmarks.fuzz`, after `uv sync --group fuzz --inexact`."""
