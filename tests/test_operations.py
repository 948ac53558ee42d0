"""`status`, `doctor` and the log."""

import json
import os
import subprocess
import sys
from functools import partial

import pytest
from archive import Archive, pretend_workers
from commands import write_pages
from sqlalchemy import text

from stampwise.cli import stall
from stampwise.cli.audit import audit_paths
from stampwise.cli.doctor import examine
from stampwise.cli.errors import SetupError
from stampwise.cli.reprocess import reprocess_pages
from stampwise.cli.watch import watch_folders
from stampwise.networks import runtime

LOGGING = """
import logging, sys
from stampwise.logs import start_logging

start_logging("worker", sys.argv[1])
logging.warning("Page %d waits", 7, extra={"page": 7, "data": "quillmere".upper()})
raise ValueError("quillmere".upper())
"""


@pytest.fixture
def archive(store, tmp_path):
    archive = Archive(store, tmp_path / "scans")
    archive.audit("anna", ["ANNA", "in 2019-03-01", "out 2019-03-09", "junk"])
    return archive


@pytest.fixture
def in_process(settings, monkeypatch):
    for name, value in settings.environment().items():
        monkeypatch.setenv(name, value)


def test_status_gives_the_backlog_the_workers_and_the_causes(archive, store, operator):
    archive.send(archive.folder("boris", ["BORIS", "blank"]))
    with pretend_workers(store, 4):
        words, status = operator.run("status"), json.loads(operator.run("status", "--json").stdout)
    assert status["pages"] == {"queued": 2, "running": 0, "done": 3, "failed": 1}
    assert status["pages_a_second"] > 0
    assert "0 dispatchers, 4 workers" in words.stdout
    assert f"1 page: {next(iter(status['failures']))}" in words.stdout
    assert "no dispatcher is running" in words.stderr


def test_doctor_finds_nothing_wrong_with_a_sound_site(archive, operator):
    result = operator.run("doctor", "--deep")
    assert result.returncode == 0
    assert {line.split()[0] for line in result.stdout.splitlines()} == {"ok"}, result.stdout


def test_doctor_names_each_fault_and_goes_on(archive, store, in_process, monkeypatch, tmp_path, capsys):
    missing, cut, rotten, *_ = (store.blobs.path(blob.digest) for blob in store.blobs.list())
    missing.unlink()
    cut.write_bytes(b"short")
    rotten.write_bytes(rotten.read_bytes()[::-1])
    stray, being_stored = store.blobs.put(b"stray"), store.blobs.put(b"new")
    os.utime(store.blobs.path(stray), (0, 0))
    monkeypatch.setenv("STAMPWISE_BROKER_URL", f"redis+socket://{tmp_path}/none")
    monkeypatch.setenv("STAMPWISE_WROKERS", "2")
    monkeypatch.setattr(runtime, "_FOLDER", tmp_path)

    assert examine(deep=True) == 1
    report = capsys.readouterr().out
    for words in (
        "STAMPWISE_WROKERS is no setting",
        "Missing or damaged: page",
        "Cannot use the Redis",
        f"1 file missing: {missing.name}.",
        f"2 files damaged: {cut.name}, {rotten.name}.",
        f"1 file with no row: {stray}.",
    ):
        assert words in report
    assert being_stored not in report


def test_a_wait_ends_when_the_database_lets_no_case_be_assessed(store, operator, in_process, monkeypatch, tmp_path):
    with store.transaction() as session:
        session.execute(text("ALTER TABLE findings ADD CHECK (false)"))
    monkeypatch.setattr(stall, "SECONDS_BETWEEN_LOOKS", 0.5)
    monkeypatch.setenv("STAMPWISE_SETTLE_SECONDS", "1")
    write_pages(tmp_path / "scans", 1)
    write_pages(tmp_path / "hot", 1, seed=1)
    with operator.start("serve", "--only", "dispatcher"), operator.start("worker"):
        for wait in (
            partial(audit_paths, [str(tmp_path / "scans")]),
            partial(reprocess_pages, case_id=None, batch_id=None, everything=True),
            partial(watch_folders, [str(tmp_path / "hot")]),
        ):
            with pytest.raises(SetupError, match=r"cases cannot be assessed.*CheckViolation"):
                wait(wait=True)
        assert "CheckViolation" in operator.run("status").stderr


@pytest.mark.parametrize("log_format", ["text", "json"])
def test_the_log_names_pages_by_id_and_quotes_no_exception(log_format):
    log = subprocess.run([sys.executable, "-c", LOGGING, log_format], capture_output=True, text=True).stderr
    assert ("Page 7 waits" in log, "ValueError" in log, "QUILLMERE" in log) == (True, True, False)
    if log_format == "json":
        waits, ends = map(json.loads, log.splitlines())
        assert (waits["part"], waits["level"], waits["page"], ends["level"]) == ("worker", "warning", 7, "critical")
