"""The shipped networks, and the one place that runs them."""

from .runtime import COPY_WEIGHTS, Floats, Indices, heading, run, sigmoid, softmax, versions

__all__ = ["COPY_WEIGHTS", "Floats", "Indices", "heading", "run", "sigmoid", "softmax", "versions"]
