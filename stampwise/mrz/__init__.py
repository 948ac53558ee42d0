"""Machine readable zones: their layouts, their text, and reading them from a page."""

from .layouts import check_digit
from .parse import Mrz, Zone, parse_mrz

__all__ = ["Mrz", "Zone", "check_digit", "parse_mrz"]
