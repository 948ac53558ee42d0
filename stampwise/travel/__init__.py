"""From stamps to crossings, from crossings to trips, and from trips to counts of days."""

from .crossings import Crossing, crossing_of, crossings_on, home_area, seen_from
from .days import Breach, breaches, days_used
from .deduction import completed, trips_of, unplaced
from .permits import Exemption
from .trips import Trip

__all__ = [
    "Breach",
    "Crossing",
    "Exemption",
    "Trip",
    "breaches",
    "completed",
    "crossing_of",
    "crossings_on",
    "days_used",
    "home_area",
    "seen_from",
    "trips_of",
    "unplaced",
]
