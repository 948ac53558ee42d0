"""Inputs of every shape and size through every interface: `python -m benchmarks.inputs`."""
