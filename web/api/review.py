"""Correcting and deciding cases. Each operation answers with the case as it then is."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Annotated, Any

from flask import abort
from msgspec import Meta

from stampwise.corrections import Correction
from stampwise.store import corrections, decisions, moving
from stampwise.store.editing import StaleEditError
from stampwise.store.ranking import Verdict

from ..access import actor
from ..context import current_store
from .cases import get_case
from .operations import Input, operation
from .schemas import Case, Id

edit = partial(
    operation, role="auditor", returns=Case, refusals={409: "The case has another version, or is still being read."}
)


class Edit(Input):
    version: Annotated[int, Meta(description="The `version` of the case as it was fetched.")]


class NewCorrection(Edit):
    change: Correction


class NewDecision(Edit):
    verdict: Verdict
    note: Annotated[str, Meta(max_length=decisions.LONGEST_NOTE)] = ""


class Move(Edit):
    pages: Annotated[list[Id], Meta(min_length=1)]
    to_case: Annotated[Id | None, Meta(description="Null makes a new case.")]


@edit("POST", "/cases/{case_id}/corrections", status=201)
def correct(case_id: int, body: NewCorrection) -> dict[str, Any]:
    """Correct a reading, or add a stamp, a crossing or an exemption.

    The answer has the trips and findings that follow, and the correction as the last of its `corrections`.
    """
    with _refusals():
        corrections.correct(current_store(), case_id, body.change, version=body.version, user_id=actor().id)
    return get_case(case_id)


@edit("DELETE", "/cases/{case_id}/corrections/{correction_id}")
def withdraw_correction(case_id: int, correction_id: int, query: Edit) -> dict[str, Any]:
    """Withdraw a correction."""
    with _refusals():
        corrections.withdraw(current_store(), case_id, correction_id, version=query.version, user_id=actor().id)
    return get_case(case_id)


@edit("POST", "/cases/{case_id}/moves")
def move_pages(case_id: int, body: Move) -> dict[str, Any]:
    """Move pages to another case, or split them off.

    Moving all pages merges the two cases. The answer is the case that gets the pages.
    """
    with _refusals():
        target = moving.move_pages(
            current_store(), case_id, body.pages, body.to_case, version=body.version, user_id=actor().id
        )
    return get_case(target)


@edit("POST", "/cases/{case_id}/decision")
def decide(case_id: int, body: NewDecision) -> dict[str, Any]:
    """Decide a case.

    The decision stands until a new suspicion comes up.
    """
    with _refusals():
        decisions.decide(current_store(), case_id, body.verdict, body.note, version=body.version, user_id=actor().id)
    return get_case(case_id)


@edit("DELETE", "/cases/{case_id}/decision")
def reopen(case_id: int, query: Edit) -> dict[str, Any]:
    """Take a decision back."""
    with _refusals():
        decisions.reopen(current_store(), case_id, version=query.version, user_id=actor().id)
    return get_case(case_id)


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except LookupError as error:
        abort(404, str(error))
    except StaleEditError as error:
        abort(409, str(error))
    except ValueError as error:
        abort(422, str(error))
