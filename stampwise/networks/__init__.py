"""The shipped networks, and the one place that runs them."""

from .runtime import Floats, copy_probability, heading, run, sigmoid, softmax, versions

__all__ = ["Floats", "copy_probability", "heading", "run", "sigmoid", "softmax", "versions"]
