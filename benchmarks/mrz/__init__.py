"""MRZ readers side by side, and the product on harder pages: `python -m benchmarks.mrz --help`."""
