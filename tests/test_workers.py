"""Real dispatchers and workers, in their own processes, with things going wrong around them."""

import os
import signal
import ssl
import subprocess
import sys
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import kombu
import psutil
import pytest
from archive import Archive, codes, picture, png, pretend_workers
from processes import alive, eventually
from sqlalchemy import func, select, text, update
from stampwise.workers.app import create_app, send_chain

import stampwise
from stampwise import stages
from stampwise.store import leases
from stampwise.store.batches import batch_progress, batch_summary
from stampwise.store.cases import load_case
from stampwise.store.presence import Running, running
from stampwise.store.tables import Page, Reading, Stage

LABELS = ["one", "two", "three", "four"]
IMPATIENT_DISPATCHER = """
from stampwise.store import setbacks
from stampwise.workers import dispatcher
setbacks.SECONDS_ASIDE = 0
dispatcher.run_dispatcher(dispatcher.Settings.load())
"""
SPAWNING_WORKER = "from stampwise.workers import worker as w; w.START_METHOD = 'spawn'; w.run_worker(w.Settings.load())"


@pytest.fixture
def archive(store, tmp_path):
    return Archive(store, tmp_path / "scans")


@pytest.fixture
def start(settings):
    """Starts a process. Leases outlast any test, so a test that passes has not simply waited for one to end."""
    processes = []

    def start(role, *, lease_seconds=3600, code=None):
        environment = os.environ | settings.environment() | {"STAMPWISE_LEASE_SECONDS": str(lease_seconds)}
        command = [sys.executable, *(["-c", code] if code else ["-m", f"stampwise.workers.{role}"])]
        processes.append(psutil.Popen(command, env=environment, start_new_session=True, stderr=subprocess.STDOUT))
        return processes[-1]

    yield start
    for process in processes:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture
def redis(settings):
    with kombu.Connection(settings.broker_url) as broker:
        yield broker.default_channel.client


def scalars(store, query):
    with store.transaction() as session:
        return session.scalars(query).all()


def finished(store, batch):
    eventually(lambda: batch_progress(store, batch).done)
    return batch_summary(store, batch)


def assert_each_page_was_read_once(store, batch, pages):
    assert finished(store, batch).failures == []
    assert scalars(store, select(func.count()).select_from(Reading).group_by(Reading.page_id)) == [len(Stage)] * pages


def worker_that(expression, *, on):
    """Code for a worker that needs no models, and evaluates `expression` when it segments the page `on`."""
    return f"""
import os, sys, time, numpy
from stampwise import readings, stages
from stampwise.workers import tasks, worker

def segment(image):
    if image[..., 0].tobytes() == {picture(on).tobytes()!r}:
        {expression}
    return readings.Layout()

stages.segment, tasks.PAUSE_SECONDS, worker.START_METHOD = segment, 0.01, "fork"
sys.exit(worker.run_worker(worker.Settings.load()))
"""


@contextmanager
def refusing(store, table, condition, *, when="true"):
    """Postgres raises this error for new rows of the table."""
    with store.engine.begin() as connection:
        connection.exec_driver_sql(f"""
            CREATE FUNCTION refuse() RETURNS trigger AS 'BEGIN RAISE {condition}; END' LANGUAGE plpgsql;
            CREATE TRIGGER refuse BEFORE INSERT ON {table} FOR EACH ROW WHEN ({when}) EXECUTE FUNCTION refuse()
        """)
    yield
    with store.engine.begin() as connection:
        connection.exec_driver_sql("DROP FUNCTION refuse CASCADE")


class Trap:
    """Holds any worker that opens this page's blob, which is now a pipe with no writer."""

    def __init__(self, store, label):
        self._store, self._content = store, png(label)
        self._path = store.blobs.path(store.blobs.put(self._content))
        self._path.unlink()
        os.mkfifo(self._path)

    def wait(self, starts=1):
        caught = select(Page.id).where(Page.digest == self._path.name, Page.started, Page.starts == starts)
        eventually(lambda: scalars(self._store, caught))

    def remove(self):
        self._path.unlink()
        self._store.blobs.put(self._content)


@pytest.mark.parametrize("code", [None, SPAWNING_WORKER], ids=["default", "as on macOS"])
def test_pages_go_through_all_five_stages_into_a_case(store, archive, start, code):
    dispatcher, worker = start("dispatcher"), start("worker", code=code)
    batch = archive.send(archive.folder("blank", LABELS))
    assert_each_page_was_read_once(store, batch, len(LABELS))
    assert all(models == stages.model_versions() for models in scalars(store, select(Reading.models)))
    (case,) = archive.cases()
    assert [(page["width"], page["height"], page["error"]) for page in case["pages"]] == [(8, 4, None)] * len(LABELS)
    eventually(lambda: not any((store.settings.home / "decoded").iterdir()))
    assert running(store) == Running(dispatchers=1, workers=1)

    for process in (dispatcher, worker):
        process.terminate()
        assert process.wait() == 0
    eventually(lambda: running(store) == Running(dispatchers=0, workers=0))


def test_a_page_that_cannot_be_decoded_fails_with_its_cause_and_the_rest_goes_on(store, archive, start):
    folder = archive.folder("scans", LABELS)
    (folder / "cut.png").write_bytes(png("cut")[:60])
    batch = archive.send(folder)
    store.blobs.path(store.blobs.put(png("two"))).unlink()
    start("dispatcher"), start("dispatcher"), start("worker")
    lost, cut = finished(store, batch).failures
    assert "missing from the blobs" in lost.error
    assert "truncated" in cut.error
    assert scalars(store, select(Page.state).order_by(Page.state)) == ["done"] * 3 + ["failed"] * 2


def test_the_chain_stores_what_inspect_sees(store, archive, start):
    folder = Path(__file__).parents[1] / "examples/reprinted-stamp"
    start("dispatcher"), start("worker")
    finished(store, archive.send(folder))
    stored = {page.report.file: page.report for case in archive.cases() for page in load_case(store, case["id"]).pages}
    for file, report in stored.items():  # only the chain takes fingerprints
        stored[file] = replace(report, stamps=tuple(replace(stamp, fingerprint=None) for stamp in report.stamps))
    assert stored == {str(path): stampwise.inspect(path)[0] for path in folder.iterdir()}


def test_a_broker_reached_by_tls_must_prove_who_it_is(settings):
    with create_app(settings.model_copy(update={"broker_url": "rediss://never-contacted.invalid/0"})) as app:
        assert app.connection_for_write().ssl == {"ssl_cert_reqs": ssl.CERT_REQUIRED}


def test_repeated_and_stale_chains_write_nothing(store, archive, start, redis):
    archive.send(archive.folder("scans", ["one"]))
    with pretend_workers(store):
        (stale,) = leases.admit(store)
        leases.expire(store, stale)
        (ticket,) = leases.admit(store)
    with create_app(store.settings) as app:
        for sent in (stale, ticket, ticket, stale):
            send_chain(app, sent)
    worker = start("worker")
    eventually(lambda: scalars(store, select(Page.state)) == ["done"] and not redis.keys("stampwise:stampwise*"))
    worker.terminate()
    worker.wait()
    assert scalars(store, select(Reading.stage).order_by(Reading.stage)) == list(Stage)
    assert scalars(store, select(Page.state)) == ["done"]


def test_a_wiped_redis_loses_no_page(store, archive, start, redis):
    batch = archive.send(archive.folder("scans", LABELS))
    with pretend_workers(store):
        start("dispatcher")
        eventually(lambda: sum(map(redis.llen, redis.keys("stampwise:stampwise*"))) >= store.settings.window)
        redis.flushall()
    start("worker")
    assert_each_page_was_read_once(store, batch, len(LABELS))


def test_the_pages_of_a_killed_worker_go_to_another_when_their_leases_end(store, archive, start):
    batch = archive.send(archive.folder("scans", LABELS))
    trap = Trap(store, "two")
    start("dispatcher")
    worker = start("worker")
    trap.wait()
    family = [worker, *worker.children()]
    os.killpg(worker.pid, signal.SIGKILL)
    eventually(lambda: not alive(family) and running(store).workers == 0)
    trap.remove()
    with store.transaction() as session:
        session.execute(update(Page).where(Page.state == "running").values(lease_until=func.now()))
    start("worker")
    assert_each_page_was_read_once(store, batch, len(LABELS))


def test_a_page_that_kills_every_process_that_reads_it_fails_alone(store, archive, start):
    batch = archive.send(archive.folder("scans", LABELS))
    trap = Trap(store, "two")
    start("dispatcher")
    worker = start("worker")
    for starts in range(1, leases.MAX_STARTS + 1):
        trap.wait(starts)
        for child in alive(worker.children()):
            child.kill()
    (failure,) = finished(store, batch).failures
    assert (failure.file.endswith("two.png"), "crashed or was killed" in failure.error) == (True, True)


def test_a_page_that_never_ends_runs_out_of_time(store, archive, start):
    batch = archive.send(archive.folder("scans", ["one"]))
    start("dispatcher"), start("worker", lease_seconds=1, code=worker_that("time.sleep(3600)", on="one"))
    (failure,) = finished(store, batch).failures
    assert "takes more than 1 s" in failure.error


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_page_that_needs_too_much_memory_fails_alone_and_can_be_retried(store, archive, start):
    folder, grant = archive.folder("scans", LABELS), archive.root / "grant"
    greed = f"os.path.exists({str(grant)!r}) or numpy.empty({store.settings.memory_mb} * 2**20, numpy.uint8)"
    start("dispatcher"), start("worker", code=worker_that(greed, on="two"))
    (failure,) = finished(store, archive.send(folder)).failures
    assert (failure.file.endswith("two.png"), "STAMPWISE_MEMORY_MB" in failure.error) == (True, True)

    grant.touch()
    assert_each_page_was_read_once(store, archive.send(folder), len(LABELS))
    (case,) = archive.cases()
    assert [page["error"] for page in case["pages"]] == [None] * len(LABELS)


def test_on_sigterm_a_worker_finishes_its_task_and_leaves_no_page_waiting_for_a_lease(store, archive, start):
    batch, gate = archive.send(archive.folder("scans", LABELS)), archive.root / "gate"
    os.mkfifo(gate)
    start("dispatcher")
    worker = start("worker", code=worker_that(f"open({str(gate)!r}).read()", on="one"))
    with gate.open("w"):  # which returns once the stage has begun
        worker.terminate()
    assert worker.wait() == 0
    assert scalars(store, select(Reading.stage).where(Reading.page_id == 1, Reading.stage == 1)) == [Stage.SEGMENT]
    start("worker", code=worker_that("None", on="one"))
    assert_each_page_was_read_once(store, batch, len(LABELS))


def test_blobs_that_are_not_mounted_and_a_full_database_stop_the_work_and_fail_no_page(store, archive, start):
    def wait_for_many_tries():
        (tries,) = scalars(store, select(func.min(Page.attempt)))
        eventually(lambda: scalars(store, select(func.min(Page.attempt)))[0] > tries + leases.MAX_STARTS)
        assert scalars(store, select(func.count()).where(Page.state.in_(["done", "failed"]))) == [0]

    batch = archive.send(archive.folder("scans", LABELS[:2]))
    unmounted = store.blobs.folder.rename(archive.root / "unmounted")
    start("dispatcher"), start("worker", code=worker_that("None", on="one"))
    wait_for_many_tries()
    with refusing(store, "readings", "disk_full"):
        unmounted.rename(store.blobs.folder)
        wait_for_many_tries()
    assert_each_page_was_read_once(store, batch, 2)


def test_a_share_that_hangs_fails_no_page(store, archive, start):
    archive.send(archive.folder("scans", ["one"]))
    Trap(store, "one")
    start("dispatcher"), start("worker", lease_seconds=2, code=worker_that("None", on="one"))
    eventually(lambda: scalars(store, select(Page.attempt))[0] > leases.MAX_STARTS)
    assert scalars(store, select(Page.error)) == [None]


def test_a_case_that_cannot_be_assessed_goes_to_an_auditor_and_holds_up_nothing(store, archive, start):
    batch = archive.send(archive.folder("odd", ["one"]), archive.folder("others", LABELS[1:]))
    with refusing(store, "findings", "check_violation", when="NEW.case_id = 1 AND NEW.code = 'no-data-page'"):
        start("dispatcher", code=IMPATIENT_DISPATCHER), start("worker", code=worker_that("None", on="one"))
        finished(store, batch)
    assert [codes(case) for case in archive.cases()] == [{"needs-reading"}, {"no-data-page"}]
    assert scalars(store, select(Page.attempt)) == [1] * len(LABELS), "no page was recalled"


def test_a_second_dispatcher_leaves_the_pages_in_flight_alone(store, archive, start):
    archive.send(archive.folder("scans", ["one"]))
    with pretend_workers(store):
        start("dispatcher")
        eventually(lambda: scalars(store, select(Page.attempt)) == [1])
        start("dispatcher")
        eventually(lambda: running(store).dispatchers == 2)
        assert scalars(store, select(Page.attempt).where(Page.state == "running")) == [1]


def test_work_goes_on_after_every_connection_to_postgres_is_cut(store, archive, start):
    start("dispatcher"), start("worker")
    finished(store, archive.send(archive.folder("before", ["zero"])))
    batch = archive.send(archive.folder("during", LABELS))
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    assert any(scalars(store, text(f"SELECT pg_terminate_backend(pid) {others}")))
    assert_each_page_was_read_once(store, batch, 1 + len(LABELS))
    eventually(lambda: running(store) == Running(dispatchers=1, workers=1))
