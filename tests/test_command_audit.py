import json
import os
import signal
import socket
from pathlib import Path

import pytest
from commands import write_pages
from processes import alive, eventually, server_processes

DISPATCHER = "stampwise.workers.dispatcher"
WORKER = "stampwise.workers.worker"


def home_of(user):
    return Path(user.settings["STAMPWISE_HOME"])


@pytest.fixture
def closed_port():
    """A port of ours on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def test_audit_then_export_on_private_servers(user):
    write_pages(user.folder / "scans/anna", 2, seed=1)
    write_pages(user.folder / "scans/bert", 1, seed=2)
    first = user.run("audit", "scans")
    assert first.returncode == 0, first.stderr
    assert first.stdout.startswith("Batch 1: 3 pages in 2 cases: 2 incomplete.")
    assert "no-data-page" in first.stdout
    assert "Read 3 of 3 pages" in first.stderr
    assert not (home_of(user) / "servers/postgres/postmaster.pid").exists()

    (user.folder / "broken.pdf").write_bytes(b"%PDF-1.7\n")
    second = user.run("audit", "scans/bert", "broken.pdf")
    assert second.returncode == 1
    assert "(1 sent before)" in second.stdout
    assert "Cannot read broken.pdf: " in second.stderr

    cases = user.cases("--format", "jsonl")
    assert sorted(len(case["pages"]) for case in cases) == [1, 1, 2]
    assert {page["file"] for case in user.cases("--batch", "2") for page in case["pages"]} == {
        "scans/bert/p1.png",
        "broken.pdf",
    }
    assert user.run("export", "--case", str(cases[1]["id"]), "--output", "case.jsonl").stdout == ""
    assert json.loads((user.folder / "case.jsonl").read_text()) == cases[1]
    assert (user.folder / "case.jsonl").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_audit_leaves_no_process_and_loses_nothing(user, stop):
    write_pages(user.folder / "scans", 12)
    with user.start("audit", "scans") as audit:
        audit.part(WORKER)
        processes = [*audit.descendants(), *server_processes(home_of(user))]
        audit.process.send_signal(stop)
        assert audit.wait() == (130 if stop == signal.SIGINT else -stop)
        eventually(lambda: not alive(processes))
    assert user.run("audit", "scans").returncode == 0
    (case,) = user.cases()
    assert [page["error"] for page in case["pages"]] == [None] * 12
    assert case["state"] == "incomplete"


def test_audit_leaves_the_work_to_serve_and_takes_over_when_that_goes(user):
    write_pages(user.folder / "first", 1, seed=1)
    write_pages(user.folder / "second", 2, seed=2)
    with user.start("serve", "--port", "0") as serve:
        serve.said("Running")
        assert user.run("audit", "first").returncode == 0
        eventually(lambda: "No " not in user.run("audit", "--no-wait", "first").stderr)
        frozen = serve.part(DISPATCHER)
        frozen.suspend()
        with user.start("audit", "second") as audit:
            eventually(lambda: len(user.cases()) == 2)
            assert not audit.descendants()
            serve.process.kill()
            frozen.kill()
            assert audit.wait() == 0
            assert b"2 pages in 1 case: 1 incomplete" in audit.process.stdout.read()


def test_no_wait_only_queues_and_says_that_nothing_is_running(operator):
    write_pages(operator.folder / "scans", 2)
    result = operator.run("audit", "--no-wait", "scans")
    assert (result.returncode, result.stdout) == (0, "Batch 1: 2 pages queued.\n")
    assert "No dispatcher or worker is running" in result.stderr
    assert [case["state"] for case in operator.cases()] == ["processing"]


def test_on_the_users_own_servers_audit_waits_for_a_dispatcher_and_a_worker(operator, empty_database_url):
    operator.settings["STAMPWISE_DATABASE_URL"] = empty_database_url
    write_pages(operator.folder / "scans", 2)
    with operator.start("audit", "scans") as audit:
        audit.said("No dispatcher or worker is running")
        with operator.start("serve", "--only", "dispatcher"):
            audit.said("No worker is running.*stampwise worker")
            with operator.start("worker") as worker:
                assert audit.wait() == 0
    assert worker.wait() == 0
    assert not (home_of(operator) / "servers").exists()


def test_export_into_a_closed_pipe_is_quiet(operator):
    operator.run("audit", "--no-wait", *write_pages(operator.folder, 1))
    reading, writing = os.pipe()
    os.close(reading)
    result = operator.run("export", stdout=writing)
    os.close(writing)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("option", ["--case", "--batch"])
def test_export_of_an_unknown_id_leaves_the_output_file_alone(operator, option):
    (operator.folder / "out.jsonl").write_text("earlier")
    result = operator.run("export", option, "7", "--output", "out.jsonl")
    assert result.returncode == 2
    assert f"there is no {option[2:]} 7" in result.stderr
    assert (operator.folder / "out.jsonl").read_text() == "earlier"


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("STAMPWISE_DATABASE_URL", "postgresql://anna:hunter2@127.0.0.1:{port}/cases"),
        ("STAMPWISE_DATABASE_URL", "postgresql://anna:hunter2"),
        ("STAMPWISE_DATABASE_URL", "postgresql://anna:x@hunter2@127.0.0.1:{port}/cases"),
        ("STAMPWISE_DATABASE_URL", ""),
        ("STAMPWISE_BROKER_URL", "redis://:hunter2@127.0.0.1:{port}/0"),
        ("STAMPWISE_BROKER_URL", "redis://:hunter2/x@127.0.0.1:{port}/0"),
    ],
)
def test_a_wrong_url_is_named_without_its_password(operator, closed_port, name, url):
    operator.settings[name] = url.format(port=closed_port)
    result = operator.run("audit", *write_pages(operator.folder, 1))
    assert (result.returncode, result.stdout) == (2, "")
    assert name in result.stderr
    assert "hunter2" not in result.stderr


def test_an_empty_folder_starts_nothing(user):
    result = user.run("audit", ".")
    assert result.returncode == 2
    assert "no files" in result.stderr
    assert not home_of(user).exists()


def test_a_mistyped_name_is_reported_and_leaves_no_case(operator):
    done = operator.run("audit", "--no-wait", "pasport.jpg", *write_pages(operator.folder, 1))
    assert (done.returncode, done.stderr.count("Cannot read pasport.jpg: no such file")) == (1, 1)
    assert "1 page queued" in done.stdout


def test_mistyped_names_alone_start_nothing(user):
    result = user.run("audit", "pasport.jpg")
    assert (result.returncode, result.stderr) == (1, "Cannot read pasport.jpg: no such file or directory\n")
    assert not home_of(user).exists()
