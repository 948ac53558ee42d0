"""Admission, fencing and expiry, against a real Postgres."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from archive import Archive, pretend_workers
from sqlalchemy import select

from stampwise.store import leases
from stampwise.store.presence import running
from stampwise.store.tables import Page, Reading, Stage


@pytest.fixture
def archive(store, tmp_path):
    archive = Archive(store, tmp_path / "scans")
    archive.send(archive.folder("backlog", [f"page{number}" for number in range(8)]))
    return archive


@pytest.fixture
def ticket(store, archive):
    with pretend_workers(store):
        yield leases.admit(store)[0]


def page_of(store, ticket):
    with store.transaction() as session:
        return session.get(Page, ticket.page_id)


def stored(store):
    with store.transaction() as session:
        return session.execute(select(Reading.stage, Reading.value, Reading.models).order_by(Reading.stage)).all()


def test_nothing_is_admitted_without_workers(store, archive):
    assert running(store).workers == 0
    assert leases.admit(store) == []


def test_dispatchers_share_one_window_that_grows_with_the_workers(store, archive):
    with pretend_workers(store), ThreadPoolExecutor(4) as pool:
        admitted = [ticket for tickets in pool.map(leases.admit, [store] * 4) for ticket in tickets]
        assert len(admitted) == store.settings.window
        with pretend_workers(store):
            assert running(store).workers == 2
            admitted += leases.admit(store)
    assert len({ticket.page_id for ticket in admitted}) == 2 * store.settings.window


def test_an_upload_overtakes_the_backlog_even_with_a_page_that_is_in_it(store, archive):
    archive.send(archive.folder("urgent", ["page7", "new"]), upload=True)
    with store.transaction() as session:
        last_two = session.scalars(select(Page.id).order_by(Page.id.desc()).limit(2)).all()
    with pretend_workers(store):
        assert set(last_two) < {ticket.page_id for ticket in leases.admit(store)}


def test_a_stage_sees_the_readings_before_it(store, ticket):
    assert leases.start(store, ticket).readings == {}
    assert leases.finish(store, ticket, {"width": 8}, {"net": "1"})
    assert leases.start(store, ticket._replace(stage=Stage.SEGMENT)).readings == {Stage.PREPROCESS: {"width": 8}}
    assert stored(store) == [(0, {"width": 8}, {"net": "1"})]


def test_a_repeated_task_writes_nothing(store, ticket):
    assert leases.start(store, ticket)
    assert leases.start(store, ticket) is None
    assert leases.finish(store, ticket, "first", {})
    assert leases.start(store, ticket) is None
    assert not leases.finish(store, ticket, "second", {})
    assert stored(store) == [(0, "first", {})]


def test_an_expired_lease_resumes_at_its_stage_and_fences_the_old_task(store, ticket):
    leases.finish(store, ticket, "size", {})
    stale = ticket._replace(stage=Stage.SEGMENT)
    leases.start(store, stale)
    leases.expire(store, stale)
    assert leases.admit(store) == [stale._replace(attempt=stale.attempt + 1)]

    assert not leases.finish(store, stale, "late", {})
    leases.fail(store, stale, "late")
    assert stored(store) == [(0, "size", {})]
    assert page_of(store, stale).state == "running"


def test_a_page_that_keeps_killing_workers_fails_alone(store, ticket):
    for _ in range(leases.MAX_STARTS):
        assert leases.start(store, ticket)
        leases.expire(store, ticket)
        poisoned, (ticket,) = ticket, leases.admit(store)
    assert ticket.page_id != poisoned.page_id
    assert (page_of(store, poisoned).state, page_of(store, poisoned).error) == ("failed", leases.KILLS_WORKERS)


def test_a_page_that_never_starts_never_fails(store, ticket):
    for _ in range(2 * leases.MAX_STARTS):
        leases.expire(store, ticket)
        (ticket,) = leases.admit(store)
    assert ticket.attempt == 2 * leases.MAX_STARTS + 1


def test_starts_that_a_lost_server_cut_short_do_not_count(store, ticket):
    for _ in range(2 * leases.MAX_STARTS):
        assert leases.start(store, ticket)
        leases.recall(store, excused=True)
        ticket = leases.admit(store)[0]
    assert ticket.attempt == 2 * leases.MAX_STARTS + 1
