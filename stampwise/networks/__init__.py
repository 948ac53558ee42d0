"""The shipped networks, and the one place that runs them."""

from .runtime import Floats, Indices, copy_probability, heading, run, sigmoid, softmax, versions

__all__ = ["Floats", "Indices", "copy_probability", "heading", "run", "sigmoid", "softmax", "versions"]
