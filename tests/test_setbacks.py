"""One case that raises an error must not hold up the others."""

from contextlib import suppress

import msgspec
import pytest
from archive import Archive
from sqlalchemy import select, update

from stampwise.store import setbacks
from stampwise.store.assessment import assess_told_cases
from stampwise.store.links import TOLD, tell
from stampwise.store.tables import Case, Reading, Stage


@pytest.fixture
def told(store, tmp_path):
    """Two cases that are to be assessed again, the first with a reading that cannot be loaded."""
    Archive(store, tmp_path).audit("scans", ["ANNA", "BORIS"])
    with store.transaction() as session:
        damaged = update(Reading).where(Reading.page_id == 1, Reading.stage == int(Stage.VERIFY_AUTHENTICITY))
        session.execute(damaged.values(value="junk"))
        tell(session, [1, 2])


def still_told(store, steps):
    for _ in range(steps):
        with suppress(msgspec.ValidationError):
            assess_told_cases(store)
    with store.snapshot() as session:
        return session.scalars(TOLD).all()


def test_a_told_case_that_fails_is_set_aside(store, told, monkeypatch):
    monkeypatch.setattr(setbacks, "SECONDS_ASIDE", 3600)
    assert still_told(store, steps=2) == [1]


def test_a_told_case_that_keeps_failing_goes_to_an_auditor(store, told, monkeypatch):
    monkeypatch.setattr(setbacks, "SECONDS_ASIDE", 0)
    assert still_told(store, steps=setbacks.TRIES + 1) == []
    with store.snapshot() as session:
        assert session.scalars(select(Case.state).order_by(Case.id)).all() == ["incomplete", "clear"]
