"""Phrases that the commands, the findings and the dashboard share."""

from collections.abc import Iterable


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def joined(parts: Iterable[str]) -> str:
    """As in "a, b and c"."""
    *others, last = parts
    return f"{', '.join(others)} and {last}" if others else last
