"""`stampwise export`."""

import os

import click
import msgspec

from ..store.batches import batch_progress
from ..store.cases import export_cases, load_case
from .settings import load_settings
from .site import open_site


def export_jsonl(*, case_id: int | None, batch_id: int | None, output: str) -> None:
    with open_site(load_settings(), needs_broker=False) as site:
        if case_id is not None and load_case(site.store, case_id) is None:
            raise click.BadParameter(f"there is no case {case_id}.", param_hint="--case")
        if batch_id is not None and batch_progress(site.store, batch_id) is None:
            raise click.BadParameter(f"there is no batch {batch_id}.", param_hint="--batch")
        os.umask(0o077)  # the file holds personal data
        with click.open_file(output, "wb") as file:
            for case in export_cases(site.store, case_id=case_id, batch_id=batch_id):
                file.write(msgspec.json.encode(case) + b"\n")
            file.flush()
