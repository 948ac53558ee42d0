"""`stampwise export`."""

import codecs
import os
import sys
from collections.abc import Iterable
from pathlib import Path

import click

from ..spreadsheets import Format, format_of
from ..store.batches import batch_progress
from ..store.cases import load_case
from ..store.exports import Export, TableName, start_export
from ..store.queue import Filters
from .settings import load_settings
from .site import open_site
from .terminal import visible


def export_file(
    *, format: Format | None, table: TableName | None, case_id: int | None, batch_id: int | None, output: str
) -> None:
    format = format or format_of(Path(output)) or "jsonl"
    to_terminal = output == "-" and sys.stdout.isatty()
    if to_terminal and format == "xlsx":
        raise click.UsageError("A terminal cannot show xlsx. Name a file with --output.")
    with open_site(load_settings(), needs_broker=False) as site:
        if case_id is not None and load_case(site.store, case_id) is None:
            raise click.BadParameter(f"there is no case {case_id}.", param_hint="--case")
        if batch_id is not None and batch_progress(site.store, batch_id) is None:
            raise click.BadParameter(f"there is no batch {batch_id}.", param_hint="--batch")
        export = Export(format=format, table=table, filters=Filters(batch_id=batch_id), case_id=case_id)
        os.umask(0o077)  # the file holds personal data
        with click.open_file(output, "wb") as file:
            pieces = start_export(site.store, export, user_id=None)
            file.writelines(_for_terminal(pieces) if to_terminal and format == "csv" else pieces)
            file.flush()


def _for_terminal(pieces: Iterable[bytes]) -> Iterable[bytes]:
    """CSV has no escapes of its own for what a terminal would obey."""
    for text in codecs.iterdecode(pieces, "utf-8-sig"):
        yield "\n".join(map(visible, text.split("\r\n"))).encode()
