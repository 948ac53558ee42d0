"""Whether a stamp was made with wet ink, or printed."""

from .verdict import verify

__all__ = ["verify"]
