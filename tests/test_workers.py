"""Real dispatchers and workers, in their own processes, with things going wrong around them."""

import os
import signal
import ssl
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import kombu
import psutil
import pytest
from archive import Archive, png, pretend_workers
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
    assert list((store.settings.home / "decoded").iterdir()) == []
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
    assert "blob folder" in lost.error
    assert "truncated" in cut.error
    assert scalars(store, select(Page.state).order_by(Page.state)) == ["done"] * 3 + ["failed"] * 2


def test_the_chain_stores_what_inspect_sees(store, archive, start):
    folder = Path(__file__).parents[1] / "examples/reprinted-stamp"
    start("dispatcher"), start("worker")
    finished(store, archive.send(folder))
    stored = {page.report.file: page.report for case in archive.cases() for page in load_case(store, case["id"]).pages}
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
    assert (failure.file.endswith("two.png"), failure.error) == (True, leases.KILLS_WORKERS)


def test_a_page_that_never_ends_runs_out_of_time(store, archive, start):
    batch = archive.send(archive.folder("scans", ["one"]))
    Trap(store, "one")
    start("dispatcher", lease_seconds=1), start("worker", lease_seconds=1)
    assert [failure.error for failure in finished(store, batch).failures] == [leases.KILLS_WORKERS]


def test_work_goes_on_after_every_connection_to_postgres_is_cut(store, archive, start):
    start("dispatcher"), start("worker")
    finished(store, archive.send(archive.folder("before", ["zero"])))
    batch = archive.send(archive.folder("during", LABELS))
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    assert any(scalars(store, text(f"SELECT pg_terminate_backend(pid) {others}")))
    assert_each_page_was_read_once(store, batch, 1 + len(LABELS))
    eventually(lambda: running(store) == Running(dispatchers=1, workers=1))
