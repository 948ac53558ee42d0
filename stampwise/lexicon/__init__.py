"""The words that border stamps carry, and each country's habits of stamping."""

from .conventions import DateOrder, Shape, date_order, direction_by_shape, stamps_entries_only
from .languages import countries_that_stamp
from .spelling import fold
from .tables import Term, TermKind, terms

__all__ = [
    "DateOrder",
    "Shape",
    "Term",
    "TermKind",
    "countries_that_stamp",
    "date_order",
    "direction_by_shape",
    "fold",
    "stamps_entries_only",
    "terms",
]
