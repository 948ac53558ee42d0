"""Whether a stamp was made with wet ink, or printed."""

from .check import InkCheck
from .verdict import verify

__all__ = ["InkCheck", "verify"]
