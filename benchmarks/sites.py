"""A scratch installation on private servers, and the processes that a benchmark runs on it."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import psutil
from sqlalchemy import ColumnElement, func, select
from sqlalchemy.exc import DBAPIError

from stampwise.cli.servers import Servers
from stampwise.cli.site import open_site
from stampwise.settings import PREFIX, Settings
from stampwise.store import Store
from stampwise.store.database import is_outage
from stampwise.store.tables import Page

T = TypeVar("T")

ROOT = Path(__file__).resolve().parents[1]
EXAMPLES = ROOT / "examples"
STAMPWISE = Path(sys.executable).with_name("stampwise")
PATIENCE_SECONDS = 600


@dataclass(frozen=True)
class ScratchSite:
    store: Store
    servers: Servers

    @property
    def environment(self) -> dict[str, str]:
        return os.environ | self.store.settings.environment()

    @property
    def log(self) -> Path:
        return self.store.settings.home / "processes.log"

    @contextmanager
    def start(self, *command: str | Path) -> Iterator[psutil.Process]:
        with (
            self.log.open("a") as log,
            subprocess.Popen(command, env=self.environment, cwd=ROOT, stdout=log, stderr=log) as process,
        ):
            try:
                yield psutil.Process(process.pid)
            finally:
                process.terminate()

    def pages(self, *which: ColumnElement[bool]) -> int:
        with self.store.snapshot() as session:
            return session.scalars(select(func.count()).select_from(Page).where(*which)).one()

    def postgres(self) -> psutil.Process:
        return psutil.Process(int((self.servers.folder.data / "postmaster.pid").read_text().split()[0]))

    def redis(self) -> psutil.Process:
        keeper = self.postgres().parent().parent()
        return next(each for tether in keeper.children() for each in tether.children() if "valkey" in each.name())


def drop_settings() -> None:
    """The user's own, so that nothing here can reach their servers."""
    for name in [name for name in os.environ if name.upper().startswith(PREFIX)]:
        del os.environ[name]


@contextmanager
def scratch_site(home: Path | None = None, **settings: Any) -> Iterator[ScratchSite]:
    """Without a home, in a temporary one."""
    drop_settings()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # or the processes would be left behind
    with ExitStack() as stack:
        home = home or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        site = stack.enter_context(open_site(Settings(home=home, **settings), needs_broker=False))
        assert site.private
        yield ScratchSite(site.store, site.private)


def until(condition: Callable[[], T | None], *, pause: float = 0.1, seconds: float = PATIENCE_SECONDS) -> T:
    """Return the first true result, waiting out a database or a process that is away."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            with suppress(psutil.NoSuchProcess):
                if result := condition():
                    return result
        except DBAPIError as error:
            if not is_outage(error):
                raise
        time.sleep(pause)
    raise TimeoutError(f"Waited {seconds:,.0f} s in vain.")
