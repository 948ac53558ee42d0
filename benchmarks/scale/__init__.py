"""How the queue scales: `python -m benchmarks.scale`."""
