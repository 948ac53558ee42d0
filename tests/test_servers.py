import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import kombu
import pytest
import sqlalchemy as sa
from processes import alive, eventually, postmaster_of, server_processes

from stampwise.cli.errors import SetupError
from stampwise.cli.servers import private_servers

USER = """
import pathlib, sys
from stampwise.cli.servers import private_servers
with private_servers(pathlib.Path(sys.argv[1])) as servers:
    print(servers.database_url, flush=True)
    sys.stdin.read()
"""

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Too long for a socket, awkward for a shell, and inside a folder that is closed to other users."""
    closed = tmp_path_factory.mktemp("closed")
    closed.chmod(0o700)
    return closed / "it's a $home, 100% ü" / ("long" * 30)


@contextmanager
def command_using(home):
    """A process that uses the servers until the block ends."""
    with subprocess.Popen([sys.executable, "-c", USER, home], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield process


def url_from(command):
    return command.stdout.readline().decode().strip()


def query(url, statement):
    with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
        result = connection.exec_driver_sql(statement)
        return result.scalar() if result.returns_rows else None


def test_servers_answer_and_are_gone_when_the_last_user_leaves(home):
    with private_servers(home) as servers:
        assert query(servers.database_url, "show server_version").startswith("18.")
        with kombu.Connection(servers.broker_url) as broker:
            assert broker.default_channel.client.ping()
        sockets = (home / "servers/sockets").readlink()
        keeper, *others = server_processes(home)
    assert not alive(others)
    assert not sockets.exists()
    eventually(lambda: not alive([keeper]))
    assert home.parent.parent.stat().st_mode & 0o777 == 0o700


def test_data_outlasts_the_servers(home):
    with private_servers(home) as servers:
        query(servers.database_url, "create table kept as select 7")
    with private_servers(home) as servers:
        assert query(servers.database_url, "table kept") == 7


def test_servers_outlive_the_command_that_started_them(home):
    with command_using(home) as first:
        url = url_from(first)
        with private_servers(home) as servers:
            first.kill()
            first.wait()
            assert servers.database_url == url
            assert query(url, "select 1 from pg_sleep(0.5)") == 1


def test_commands_that_start_together_share_one_new_cluster(tmp_path):
    with command_using(tmp_path) as first, command_using(tmp_path) as second, command_using(tmp_path) as third:
        (url,) = {url_from(command) for command in (first, second, third)}
        assert query(url, "select 1") == 1
        processes = server_processes(tmp_path)
    eventually(lambda: not alive(processes))


def test_killing_the_only_command_leaves_nothing_behind(home):
    with command_using(home) as command:
        url_from(command)
        processes = server_processes(home)
        command.kill()
        eventually(lambda: not alive(processes))


def test_killing_the_keeper_too_leaves_nothing_behind_and_the_next_command_starts_afresh(home):
    with command_using(home) as command:
        url_from(command)
        processes = server_processes(home)
        sockets = (home / "servers/sockets").readlink()
        processes[0].kill()
        command.kill()
    eventually(lambda: not alive(processes[:1]))
    with private_servers(home) as servers:
        assert query(servers.database_url, "select 1") == 1
        eventually(lambda: not alive(processes))
        assert not sockets.exists()


def test_a_killed_postgres_is_started_again(home):
    def answers():
        try:
            return query(servers.database_url, "select 1")
        except sa.exc.OperationalError:
            return False

    with private_servers(home) as servers:
        killed = postmaster_of(home)
        killed.kill()
        eventually(lambda: not alive([killed]))
        eventually(answers)


def test_nothing_listens_on_the_network(home):
    with private_servers(home):
        keeper = server_processes(home)[0]
        servers = [server for tether in keeper.children() for server in tether.children()]
        families = {connection.family for server in servers for connection in server.net_connections("all")}
    assert families == {socket.AF_UNIX}


@as_root
def test_other_users_reach_neither_the_sockets_nor_the_data(home):
    def open_to_nobody(path):
        return subprocess.call(["test", "-x", path], user="nobody", group=65534, extra_groups=[]) == 0

    with private_servers(home):
        assert open_to_nobody("/tmp")
        assert not open_to_nobody((home / "servers/sockets").readlink())
        assert not open_to_nobody(f"/proc/{postmaster_of(home).pid}/cwd")
        assert 0 not in {server.uids().real for server in server_processes(home)[0].children()}


@as_root
def test_another_users_home_is_refused(tmp_path):
    (tmp_path / "servers").mkdir()
    os.chown(tmp_path / "servers", 65534, 65534)
    with pytest.raises(SetupError, match="belongs to another user"), private_servers(tmp_path):
        pass


def test_failed_statements_stay_out_of_the_log(home):
    with private_servers(home) as servers:
        query(servers.database_url, "create table holders (name text unique)")
        with pytest.raises(sa.exc.IntegrityError):
            query(servers.database_url, "insert into holders values ('QUILLMERE'), ('QUILLMERE')")
    log = (home / "servers/servers.log").read_text()
    assert "duplicate key" in log
    assert "QUILLMERE" not in log


def test_a_damaged_cluster_is_reported_with_the_cause(tmp_path):
    (tmp_path / "servers/postgres").mkdir(parents=True)
    with pytest.raises(SetupError, match=r"(?s)did not start.*postgresql.conf"), private_servers(tmp_path):
        pass
