import socket
import urllib.request
from pathlib import Path

from processes import DEADLINE, alive, eventually, server_processes

from stampwise.store import users

PARTS = ["stampwise.cli.dashboard", "stampwise.workers.dispatcher", "stampwise.workers.worker"]


def status_of(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=DEADLINE) as response:
        return response.status


def health_url(serve):
    return serve.said(r"dashboard is at (http://127\.0\.0\.1:\d+/)")[1] + "healthz"


def test_serve_restarts_dead_parts_and_stops_everything_on_sigterm(user):
    with user.start("serve", "--port", "0") as serve:
        assert status_of(health_url(serve)) == 200
        killed = [serve.part(module) for module in PARTS]
        pool = eventually(killed[-1].children)
        for process in killed:
            process.kill()
        eventually(lambda: not alive([*killed, *pool]))
        assert not {serve.part(module) for module in PARTS} & set(killed)
        assert status_of(health_url(serve)) == 200

        processes = [*serve.descendants(), *server_processes(Path(user.settings["STAMPWISE_HOME"]))]
        serve.process.terminate()
        assert serve.wait() == 0
        eventually(lambda: not alive(processes))


def test_serve_ends_with_a_message_when_the_keeper_is_killed(user):
    with user.start("serve", "--only", "dispatcher") as serve:
        serve.part(PARTS[1])
        keeper, *servers = server_processes(Path(user.settings["STAMPWISE_HOME"]))
        keeper.kill()
        assert serve.wait() == 2
        serve.said("private servers were stopped")
        eventually(lambda: not alive(servers))
    assert user.cases() == []


def test_the_link_is_printed_until_there_is_an_administrator(operator, store):
    with operator.start("serve", "--only", "web", "--port", "0") as serve:
        link = serve.said(r"http://\S+/setup/(\S+)")
        assert status_of(link[0]) == 200
        assert not any(module in process.cmdline() for process in serve.descendants() for module in PARTS[1:])
    assert users.create_administrator(store, link[1], "anna", "correct horse battery")
    with operator.start("serve", "--only", "web", "--port", "0") as serve:
        serve.said("Running")
        assert "/setup/" not in serve.log.read_text()


def test_a_busy_port_is_reported(user):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = user.run("serve", "--port", str(taken.getsockname()[1]))
    assert result.returncode == 2
    assert "--port" in result.stderr
