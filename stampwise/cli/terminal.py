"""Text for a terminal."""

import os
import shutil
import textwrap

import click


def visible(text: str) -> str:
    """Text from outside, such as a file's name, with escapes for the characters that a terminal would obey."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def wrapped(text: str, indent: str) -> str:
    width = max(shutil.get_terminal_size(fallback=(120, 24)).columns, 60)
    return textwrap.fill(
        visible(text), width, initial_indent=indent, subsequent_indent=" " * len(indent), break_on_hyphens=False
    )


def command() -> str:
    """What the user types to run us: `ops/run` says when it is that."""
    return os.environ.get("STAMPWISE_COMMAND", "stampwise")


def page_name(file: str, page: int | None) -> str:
    return visible(file) + (f", page {page}" if page else "")


def say(message: str) -> None:
    """Messages go to standard error, which leaves standard output to the results."""
    click.echo(message, err=True)


def say_unreadable(file: str, page: int | None, error: str) -> None:
    say(f"Cannot read {page_name(file, page)}: {visible(error)}")
