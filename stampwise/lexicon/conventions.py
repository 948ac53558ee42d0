"""How each country stamps. Only habits that have held for long are listed, since a wrong value is worse than none."""

from typing import Literal

from ..readings import Direction

DateOrder = Literal["dmy", "mdy", "ymd"]
Shape = Literal["triangle", "circle", "oval", "square-cornered", "round-cornered", "other"]

_UNITED_STATES = {"USA", "GUM", "MNP", "PRI", "VIR"}
_BRITISH_ISLES = {"GBR", "GGY", "IMN", "IRL", "JEY"}
_ENTRIES_ONLY = _UNITED_STATES | _BRITISH_ISLES | {"CAN", "MEX", "NZL", "SLV"}

# Hungary, Lithuania and Sweden write the year first, but not on their Schengen stamps.
_YEAR_FIRST = {"CAN", "CHN", "IRN", "JPN", "KOR", "LSO", "MNG", "NAM", "PRK", "SWZ", "TWN", "ZAF"}
_MONTH_FIRST = _UNITED_STATES | {"ASM", "FSM", "MHL", "PHL", "PLW"}

_SCHENGEN_CORNERS: dict[Shape, Direction] = {"square-cornered": "entry", "round-cornered": "exit"}
_DIRECTIONS: dict[str, dict[Shape, Direction]] = {
    "CHN": {"oval": "entry", "square-cornered": "exit", "round-cornered": "exit"},
    "IDN": {"triangle": "exit"},
    "MYS": {"square-cornered": "entry", "triangle": "exit"},
    "SGP": {"square-cornered": "entry", "circle": "exit"},
    "THA": {"square-cornered": "entry", "triangle": "exit"},
    **dict.fromkeys(("ALB", "BGR", "BIH", "CYP", "HRV", "MDA", "MKD", "ROU"), _SCHENGEN_CORNERS),
}


def date_order(country: str | None) -> DateOrder:
    """The order of an all-numeric date on the country's border stamps."""
    if country in _YEAR_FIRST:
        return "ymd"
    return "mdy" if country in _MONTH_FIRST else "dmy"


def direction_by_shape(country: str, shape: Shape) -> Direction | None:
    """What a stamp's outline says, where the country keeps one for entries and another for exits."""
    return _DIRECTIONS.get(country, {}).get(shape)


def stamps_entries_only(country: str | None) -> bool:
    """Whether travellers normally leave the country without a stamp."""
    return country in _ENTRIES_ONLY
