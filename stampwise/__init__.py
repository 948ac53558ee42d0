"""Audit scanned passports: border stamps, machine readable zones and travel history."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Mrz", "PageReport", "days_used", "inspect", "parse_mrz"]

_MODULES = {"Mrz": "mrz", "PageReport": "report", "days_used": "travel", "inspect": "inspection", "parse_mrz": "mrz"}

if TYPE_CHECKING:
    from .inspection import inspect
    from .mrz import Mrz, parse_mrz
    from .report import PageReport
    from .travel import days_used
else:

    def __getattr__(name: str) -> object:
        """Load a name on first use, so that parsing text or asking for help does not load the image libraries."""
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_MODULES[name]}", __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
