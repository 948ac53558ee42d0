"""docker-compose.yml and ops/, as far as they can be tried without a Docker engine or systemd."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from commands import STAMPWISE, User, write_pages
from processes import DEADLINE, eventually, fetch, free_ports

from stampwise.cli import main
from stampwise.cli.children import Child
from stampwise.cli.servers import postgres
from stampwise.cli.servers.account import run_as, seen_from_inside, server_user
from stampwise.cli.servers.keeper import socket_folder
from stampwise.cli.servers.programs import fetch_programs

ROOT = Path(__file__).parents[1]
PASSWORDS = {"POSTGRES_PASSWORD": "0123abcd", "REDIS_PASSWORD": "4567cdef"}


@pytest.fixture
def configure(tmp_path):
    """From a copy, so that the .env of whoever runs the tests plays no part."""
    copy = shutil.copy(ROOT / "docker-compose.yml", tmp_path)
    command = [fetch("docker-compose") / "docker-compose", "--file", copy, "config", "--format", "json"]
    return lambda variables: subprocess.run(command, env=variables, capture_output=True, text=True, timeout=DEADLINE)


@pytest.fixture
def services(configure):
    result = configure(PASSWORDS)
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout.replace("$$", "$"))["services"]


@pytest.mark.parametrize("missing", PASSWORDS)
def test_no_password_has_a_default(configure, missing):
    result = configure(PASSWORDS | {missing: ""})
    assert result.returncode != 0
    assert missing in result.stderr


def test_only_the_dashboard_is_published_and_only_to_this_machine(services):
    assert [(name, port["host_ip"]) for name, each in services.items() for port in each.get("ports", ())] == [
        ("web", "127.0.0.1")
    ]


def test_the_dockerfile_passes_hadolint():
    hadolint = Path(sys.executable).with_name("hadolint")
    result = subprocess.run([hadolint, ROOT / "ops/Dockerfile"], capture_output=True, text=True, timeout=DEADLINE)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("unit", sorted(ROOT.glob("ops/systemd/*.service")), ids=lambda unit: unit.name)
def test_a_unit_starts_a_command_that_exists(unit):
    name, *arguments = re.search(r"^ExecStart=/opt/stampwise/bin/stampwise (.*)", unit.read_text(), re.M)[1].split()
    assert main.commands[name].make_context(name, arguments).args == []


def test_the_services_own_commands_become_healthy_and_read_pages(services, tmp_path):
    """Only the places differ from the containers': folders, ports, and 127.0.0.1 for every address."""
    programs, data, shims = fetch_programs(), tmp_path / "postgres", tmp_path / "shims"
    database_port, broker_port, web_port = map(str, free_ports(3))
    shims.mkdir()
    for name, line in {
        "valkey-server": f'"$@" --bind 127.0.0.1 --port {broker_port}',
        "valkey-cli": f'-h 127.0.0.1 -p {broker_port} "$@"',
    }.items():
        (shims / name).write_text(f"#!/bin/sh\nexec {programs / name} {line}\n")
        (shims / name).chmod(0o755)
    postgres.create_cluster(programs, data)

    def environment(name):
        return services[name]["environment"] | places

    def start(name, *more, **options):
        options = {"cwd": tmp_path, **options, "env": environment(name), "stderr": log}
        stack.enter_context(Child(name, [*services[name]["command"], *more], **options))

    def is_healthy(name):
        _, *command = services[name]["healthcheck"]["test"]
        return subprocess.run(command, env=environment(name), capture_output=True, timeout=DEADLINE).returncode == 0

    with ExitStack() as stack:
        log = stack.enter_context((tmp_path / "services.log").open("w"))
        sockets = stack.enter_context(socket_folder(tmp_path / "sockets"))
        broker_url = services["worker"]["environment"]["STAMPWISE_BROKER_URL"]
        settings = {
            "STAMPWISE_HOME": str(tmp_path / "home"),
            "STAMPWISE_DATABASE_URL": postgres.url(sockets).replace(postgres.PORT, database_port),
            "STAMPWISE_BROKER_URL": broker_url.replace("redis:6379", f"127.0.0.1:{broker_port}"),
            "STAMPWISE_HOST": "127.0.0.1",
            "STAMPWISE_PORT": web_port,
        }
        places = settings | {
            "PATH": os.pathsep.join(map(str, [shims, STAMPWISE.parent, programs, os.defpath])),
            "PGDATA": seen_from_inside(data),
            "PGPORT": database_port,
        }
        start("postgres", "-k", sockets, "-h", "127.0.0.1", cwd=data, stop_signal="INT", **run_as(server_user()))
        start("redis")
        eventually(lambda: is_healthy("postgres") and is_healthy("redis"))
        subprocess.run(services["migrate"]["command"], env=environment("migrate"), check=True, timeout=DEADLINE)
        for name in ("web", "dispatcher", "worker"):
            assert not is_healthy(name)
            start(name)
        for name in ("web", "dispatcher", "worker"):
            eventually(lambda name=name: is_healthy(name))

        write_pages(tmp_path / "scans", 2)
        result = User(tmp_path, settings).run("audit", "scans")
        assert (result.returncode, "2 pages in 1 case" in result.stdout) == (0, True), result.stderr
        without_password = subprocess.run([shims / "valkey-cli", "ping"], env={}, capture_output=True, text=True)
        assert "NOAUTH" in without_password.stdout
