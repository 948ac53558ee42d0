"""The servers' programs, fetched from conda-forge once for all of a user's homes."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click
import platformdirs

from .. import locks
from ..errors import SetupError
from .account import is_root, run_as, server_user

# Postgres refuses the data of another major version.
PACKAGES = ("postgresql=18", "valkey-server=9")
OWN_SERVERS = "set STAMPWISE_DATABASE_URL and STAMPWISE_BROKER_URL to servers of your own"


def fetch_programs() -> Path:
    """Return the folder with `postgres`, `valkey-server` and their tools."""
    if is_root() and sys.platform != "linux":
        raise SetupError(f"Private servers run as root only on Linux. Run as an ordinary user, or {OWN_SERVERS}.")
    # Root's own cache is closed to the account that runs the servers.
    cache = platformdirs.site_cache_path("stampwise") if is_root() else platformdirs.user_cache_path("stampwise")
    prefix = cache / "_".join(PACKAGES).replace("=", "-")
    complete = prefix / "complete"
    if not complete.exists():
        umask = os.umask(0o022)
        try:
            cache.mkdir(parents=True, exist_ok=True)
            with locks.hold(cache / "fetch.lock"):
                if not complete.exists():
                    click.echo(f"Fetching Postgres and Valkey from conda-forge into {cache} ...", err=True)
                    install(PACKAGES, prefix)
                    complete.touch()
        except Exception as error:  # rattler's errors share no base class
            raise SetupError(f"Cannot fetch Postgres and Valkey: {error}\nTry again, or {OWN_SERVERS}.") from error
        finally:
            os.umask(umask)
    if is_root() and subprocess.call(["test", "-x", prefix / "bin/postgres"], **run_as(server_user())):
        raise SetupError(
            f"Postgres cannot run as root, and {prefix} is closed to other accounts. Open it, or {OWN_SERVERS}."
        )
    return prefix / "bin"


def install(packages: Sequence[str], prefix: Path) -> None:
    import asyncio

    import rattler

    async def fetch(downloads: Path) -> None:
        gateway = rattler.Gateway(cache_dir=downloads / "index")
        records = await rattler.solve(
            ["conda-forge"], packages, gateway=gateway, virtual_packages=rattler.VirtualPackage.detect()
        )
        await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)

    shutil.rmtree(prefix, ignore_errors=True)  # what an interrupted fetch left
    with tempfile.TemporaryDirectory(dir=prefix.parent) as downloads:
        asyncio.run(fetch(Path(downloads)))
