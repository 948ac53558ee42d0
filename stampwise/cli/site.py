"""What every command that uses the database begins with: the settings, the servers and an up-to-date schema."""

import atexit
import gc
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Literal

from sqlalchemy.exc import DBAPIError

from ..settings import PREFIX, Settings, SettingsError
from ..store import Store, connect, migrate
from ..store.database import cause
from .children import Child, python_module
from .errors import SetupError
from .servers import Servers, private_servers

Part = Literal["web", "dispatcher", "worker"]

MODULES: dict[Part, str] = {
    "web": "stampwise.cli.dashboard",
    "dispatcher": "stampwise.workers.dispatcher",
    "worker": "stampwise.workers.worker",
}
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}
"""The threads that NumPy and OpenCV start on import would spin for a while, and never be used."""

atexit.register(gc.freeze)  # or Python would end by walking through all the libraries, several times


@dataclass(frozen=True)
class Site:
    store: Store
    private: Servers | None
    """None when the settings name the user's own servers."""

    def child(self, part: Part, *descriptors: int) -> Child:
        """A process for one part. It inherits the `descriptors`, and gets their numbers as its arguments."""
        return Child(
            f"{part} process",
            python_module(MODULES[part], *map(str, descriptors)),
            env=os.environ | ONE_THREAD | self.store.settings.environment(),
            pass_fds=(*descriptors, self.private.membership) if self.private else descriptors,
        )

    def check(self) -> None:
        if self.private:
            self.private.check()


@contextmanager
def open_site(settings: Settings, *, needs_broker: bool) -> Iterator[Site]:
    """Also turns the failures of the servers and the disk, within the block, into messages."""
    try:
        with ExitStack() as stack:
            private = None
            if settings.database_url is None:
                private = stack.enter_context(private_servers(settings.home))
                urls = {"database_url": private.database_url, "broker_url": private.broker_url}
                settings = settings.model_copy(update=urls)
            store = stack.enter_context(connect(settings))
            migrate(store)
            if needs_broker and not private:
                reach_broker(settings)
            if needs_broker and settings.s3_bucket:
                next(store.blobs.list(), None)  # later on, a bucket that does not answer is waited for
            yield Site(store, private)
    except SettingsError as error:
        raise SetupError(str(error)) from None
    except DBAPIError as error:
        raise SetupError(f"The database failed: {cause(error)}") from None
    except BrokenPipeError:
        raise
    except OSError as error:
        raise SetupError(str(error)) from None


def reach_broker(settings: Settings) -> None:
    from kombu.exceptions import OperationalError
    from redis import RedisError

    from ..workers.app import create_app

    try:
        with create_app(settings).connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except (OperationalError, RedisError) as error:
        raise SettingsError(f"Cannot use the Redis of {PREFIX}BROKER_URL: {cause(error)}") from None
    except (ValueError, TypeError):  # their messages can quote the password
        raise SettingsError(f"{PREFIX}BROKER_URL: is not a valid URL") from None
