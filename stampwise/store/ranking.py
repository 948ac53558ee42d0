"""The order of the review queue."""

from typing import Literal, get_args

from .tables import Case

CaseState = Literal["flagged", "incomplete", "processing", "clear", "decided"]
"""Worst first."""


def set_state(case: Case, state: CaseState, *, suspicions: int = 0, gaps: int = 0) -> None:
    """Within a state, more suspicions come first, and then more gaps."""
    case.state = state
    case.rank = get_args(CaseState).index(state) * 1_000_000 - min(suspicions, 999) * 1_000 - min(gaps, 999)


def new_case(name: str) -> Case:
    case = Case(name=name)
    set_state(case, "processing")
    return case
