"""Failures that a user can mend, each with its exit status."""

import click

SOME_INPUT_UNREADABLE = 1
INTERRUPTED = 130


class SetupError(click.ClickException):
    """The settings, the servers or the machine keep a command from running."""

    exit_code = 2


class NoFilesError(click.UsageError):
    def __init__(self) -> None:
        super().__init__("There are no files at these paths.")
