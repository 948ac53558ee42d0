"""`stampwise doctor`: check everything that the work depends on. It changes no case and no original."""

import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal, NamedTuple

import click
from sqlalchemy import exists, select, text

from ..authenticity import InkCheck
from ..networks.runtime import broken_networks
from ..settings import PREFIX, Settings, SettingsError
from ..store import Store
from ..store.blobs import DRAFT_SECONDS
from ..store.inventory import read_intact, take_inventory
from ..store.status import load_status
from ..store.tables import File
from ..wording import counted
from .settings import load_settings
from .site import open_site, reach_broker
from .status import what_holds_up
from .terminal import visible

LOW_DISK_GIB = 1
BUSY_SHARE = 0.8
DIGESTS_SHOWN = 10
COLOURS = {"ok": "green", "warning": "yellow", "fault": "red"}
LOOPBACK = ("127.0.0.1", "::1", "localhost")

_SERVER = text("""
    SELECT current_setting('server_version'), current_setting('server_encoding'), current_setting('fsync')::boolean,
        (SELECT sum(numbackends) FROM pg_stat_database), current_setting('max_connections')::integer
""")


class Remark(NamedTuple):
    level: Literal["ok", "warning", "fault"]
    text: str


def examine(*, deep: bool) -> int:
    """Returns the exit status. Wrong settings, or a database that cannot be used, end it at once."""
    settings = load_settings()
    faults = _run("settings", partial(_settings, settings)) + _run("models", _models)
    with open_site(settings, needs_broker=False) as site:
        checks: dict[str, Callable[[Store], Iterator[Remark]]] = {
            "postgres": _postgres,
            "redis": _redis,
            "disk": _disk,
            "originals": partial(_originals, deep=deep),
            "work": _work,
        }
        faults += sum(_run(name, partial(check, site.store)) for name, check in checks.items())
    return 1 if faults else 0


def _run(name: str, check: Callable[[], Iterator[Remark]]) -> int:
    try:
        remarks = list(check())
    except (OSError, SettingsError) as error:
        remarks = [Remark("fault", str(error))]
    for level, words in remarks:
        click.echo(f"{click.style(level.ljust(8), fg=COLOURS[level])} {name:10} {visible(words)}")
    return sum(remark.level == "fault" for remark in remarks)


def _settings(settings: Settings) -> Iterator[Remark]:
    yield Remark("ok", f"{'Your own' if settings.database_url else 'Private'} servers. The home is {settings.home}.")
    for name in settings.unknown_variables():
        yield Remark("warning", f"{name} is no setting, and has no effect.")
    if settings.host not in LOOPBACK and not settings.https:
        yield Remark("warning", f"The dashboard listens on {settings.host} without {PREFIX}HTTPS.")


def _models() -> Iterator[Remark]:
    broken = broken_networks()
    try:
        InkCheck.shipped()
    except (OSError, ValueError):
        broken.append("copy")
    if broken:
        yield Remark("fault", f"Missing or damaged: {', '.join(broken)}. Install stampwise again.")
    else:
        yield Remark("ok", "All of them load.")


def _postgres(store: Store) -> Iterator[Remark]:
    with store.snapshot() as session:
        version, encoding, is_durable, connections, most = session.execute(_SERVER).one()
    level: Literal["ok", "warning"] = "warning" if connections > BUSY_SHARE * most else "ok"
    yield Remark(level, f"Version {version}, with {connections} of its {most} connections in use.")
    if encoding != "UTF8":
        yield Remark("fault", f"The database is encoded in {encoding}, and needs UTF8.")
    if not is_durable:
        yield Remark("warning", "fsync is off, so a power failure can destroy the database.")


def _redis(store: Store) -> Iterator[Remark]:
    reach_broker(store.settings)
    yield Remark("ok", "It answers.")


def _disk(store: Store) -> Iterator[Remark]:
    settings = store.settings
    for folder in [settings.home] if settings.s3_bucket else [settings.home, settings.blobs]:
        nearest = next(each for each in (folder, *folder.parents) if each.exists())
        tempfile.TemporaryFile(dir=nearest).close()
        free = shutil.disk_usage(nearest).free / 2**30
        yield Remark("warning" if free < LOW_DISK_GIB else "ok", f"{free:,.1f} GiB can be written in {folder}.")


def _originals(store: Store, *, deep: bool) -> Iterator[Remark]:
    intact, missing, damaged, unknown = 0, [], [], []
    settled = time.time() - DRAFT_SECONDS  # a newer blob may be about to get its row
    with store.snapshot() as session:
        for digest, size, blob in take_inventory(session, store.blobs):
            if blob is None:
                missing += [] if _was_erased(store, digest) else [digest]
            elif size is None:
                unknown += [digest] if blob.written < settled else []
            elif blob.size != size or (deep and read_intact(store.blobs, digest) is None):
                damaged += [] if _was_erased(store, digest) else [digest]
            else:
                intact += 1
    yield Remark("ok", f"{counted(intact, 'file')} of the right {'content' if deep else 'size'}.")
    if missing:
        yield Remark("fault", f"{_listed(missing, 'missing')} Check the mounts, or send those files again.")
    if damaged:
        yield Remark("fault", f"{_listed(damaged, 'damaged')} Delete those blobs, and send their files again.")
    if unknown:
        yield Remark("warning", f"{_listed(unknown, 'with no row')} Erasure cannot reach those.")


def _was_erased(store: Store, digest: str) -> bool:
    """Since the inventory began."""
    with store.snapshot() as session:
        return not session.scalar(select(exists().where(File.digest == digest)))


def _listed(digests: list[str], what: str) -> str:
    more = ", and others" if len(digests) > DIGESTS_SHOWN else ""
    return f"{counted(len(digests), 'file')} {what}: {', '.join(digests[:DIGESTS_SHOWN])}{more}."


def _work(store: Store) -> Iterator[Remark]:
    status = load_status(store)
    if advice := what_holds_up(status):
        yield Remark("fault" if status.trouble else "warning", advice)
    else:
        yield Remark("ok", f"{counted(status.backlog, 'page')} waiting.")
