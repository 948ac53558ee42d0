"""The `stampwise` command."""

import logging
import os
import signal
import sys
import warnings
from typing import Any

import click

from .commands import COMMANDS
from .errors import INTERRUPTED


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)
        except BrokenPipeError:
            # The reader has had enough, as `head` does. Python would complain when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(0)


@click.group(cls=Commands, commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="stampwise")
def main() -> None:
    """Audit scanned passports in bulk: border stamps, machine-readable zones and travel history.

    Settings are STAMPWISE_* environment variables. The exit status is 0 when the work is done, whatever was found; 1
    when some input could not be read and the rest was done; 2 for wrong usage or settings.
    """
    logging.basicConfig(format="%(message)s")
    warnings.filterwarnings("ignore", module="PIL")  # what matters of a damaged file is said with its name
    # Both stop a command in good order, even where a script that starts it in the background has it ignore SIGINT.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
