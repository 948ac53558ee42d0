"""From stamps to crossings, from crossings to trips, and from trips to counts of days."""

from .crossings import Crossing, crossing_of, home_area, seen_from
from .days import Breach, breaches, days_used
from .trips import Trip, trips_of

__all__ = ["Breach", "Crossing", "Trip", "breaches", "crossing_of", "days_used", "home_area", "seen_from", "trips_of"]
