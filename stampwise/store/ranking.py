"""The order of the review queue."""

from typing import Literal, get_args

from .tables import Case

CaseState = Literal["flagged", "incomplete", "processing", "clear", "decided"]
"""Worst first."""
Verdict = Literal["cleared", "confirmed", "escalated"]


def set_state(
    case: Case, state: CaseState, *, suspicions: int = 0, gaps: int = 0, verdict: Verdict | None = None
) -> None:
    """Within a state, more suspicions come first, and then more gaps. With a verdict, the state is `decided`."""
    state = "decided" if verdict else state
    case.state, case.verdict = state, verdict
    case.rank = get_args(CaseState).index(state) * 1_000_000 - min(suspicions, 999) * 1_000 - min(gaps, 999)


def new_case(name: str, batch_ids: list[int]) -> Case:
    case = Case(name=name, batch_ids=batch_ids)
    set_state(case, "processing")
    return case
