"""The faults. Each reaches only processes and servers that the run itself has started."""

import os
import random
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import redis
from sqlalchemy import exists, select

from stampwise.cli.servers import valkey
from stampwise.cli.site import MODULES, Part
from stampwise.pages import walk
from stampwise.store.intake import ingest
from stampwise.store.leases import GRACE
from stampwise.store.presence import running
from stampwise.store.tables import Batch, Page, PageState

from ..sites import STAMPWISE, ScratchSite, until

SENDER = "`kill -9` of the sending command"
CUT_OFF = "A worker cut off in its network namespace, past its lease"
UNFINISHED = Page.state.in_([PageState.QUEUED, PageState.RUNNING])

_UNSHARE = ["unshare", "--net"] if os.geteuid() == 0 else ["unshare", "--net", "--user", "--map-root-user"]


def can_make_namespace() -> bool:
    with suppress(OSError):
        return subprocess.run([*_UNSHARE, "true"], capture_output=True).returncode == 0
    return False


class Victims(ExitStack):
    """A dispatcher and two workers, for the length of a `with` block."""

    def __init__(self, site: ScratchSite, chance: random.Random, *, namespace: bool) -> None:
        super().__init__()
        self._site, self._chance = site, chance
        self._cures: dict[str, threading.Timer] = {}
        island = [*_UNSHARE, sys.executable, "-m", f"{__package__}.island", str(site.servers.sockets)]
        self._dispatcher = self.enter_context(site.start(STAMPWISE, "serve", "--only", "dispatcher"))
        self._near = self.enter_context(site.start(STAMPWISE, "worker"))
        self._far = self.enter_context(site.start(*(island if namespace else []), STAMPWISE, "worker"))
        self._faults: dict[str, Callable[[], object]] = {
            "`kill -9` of a worker's child": lambda: until(lambda: self._any_worker().children())[0].kill(),
            "`kill -9` of a worker": lambda: self._any_worker().kill(),
            "`kill -9` of the dispatcher": lambda: _part(self._dispatcher, "dispatcher").kill(),
            "Redis wiped": lambda: redis.Redis(unix_socket_path=str(site.servers.sockets / valkey.SOCKET)).flushall(),
            "Postgres restarted without a checkpoint": lambda: site.postgres().send_signal(signal.SIGQUIT),
            "A worker paused past its lease": self._pause,
        }
        if namespace:
            self._faults[CUT_OFF] = lambda: self._for_a_while("cut", [self._far], signal.SIGUSR1, signal.SIGUSR2)
        self.kinds = [*self._faults, SENDER]

    def send_and_hurt(self, folders: Sequence[Path], kind: str) -> bool:
        """Returns whether the fault met work in progress."""
        until(lambda: (present := running(self._site.store)).dispatchers and present.workers >= 2)
        if kind == SENDER:
            return self._kill_sender(folders)
        until(lambda: ingest(self._site.store, walk(folders), name="round"))
        until(lambda: self._site.pages(Page.started.is_(True)) or not self._site.pages(UNFINISHED), pause=0.02)
        time.sleep(self._chance.uniform(0, 0.2))
        met_work = self._site.pages(Page.state == PageState.RUNNING) > 0
        until(lambda: [self._faults[kind]()])
        return met_work

    def _kill_sender(self, folders: Sequence[Path]) -> bool:
        """And send the files again, as its user would."""

        def is_sending() -> bool:
            with self._site.store.snapshot() as session:
                return bool(session.scalar(select(exists().where(Batch.closed_at.is_(None)))))

        with self._site.start(STAMPWISE, "audit", "--no-wait", *folders) as sender:
            until(lambda: is_sending() or sender.status() == psutil.STATUS_ZOMBIE, pause=0.002)
            time.sleep(self._chance.uniform(0, 0.005 * len(folders)))
            sender.suspend()
            met_work = is_sending()
            sender.kill()
        until(lambda: ingest(self._site.store, walk(folders), name="again"))
        return met_work

    def _any_worker(self) -> psutil.Process:
        return _part(self._chance.choice([self._near, self._far]), "worker")

    def _pause(self) -> None:
        worker = _part(self._near, "worker")
        self._for_a_while("pause", [worker, *worker.children()], signal.SIGSTOP, signal.SIGCONT)

    def _for_a_while(self, name: str, processes: Sequence[psutil.Process], harm: int, cure: int) -> None:
        """Past the end of any lease. Other faults go on meanwhile."""

        def send(number: int) -> None:
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.send_signal(number)

        if name in self._cures:
            self._cures[name].join()
        send(harm)
        seconds = self._site.store.settings.lease_seconds + GRACE.total_seconds() + 2
        self._cures[name] = threading.Timer(seconds, send, [cure])
        self._cures[name].start()
        self.callback(self._cures[name].join)  # a paused worker cannot be stopped


def _part(command: psutil.Process, part: Part) -> psutil.Process:
    """Waits for it to be started again. A worker's children look like it, and come after it."""
    wanted = ["-P", "-m", MODULES[part]]
    return until(lambda: [each for each in command.children(recursive=True) if each.cmdline()[1:4] == wanted])[0]
