"""What several commands take."""

from pathlib import Path

import click

from ...ids import LARGEST_ID


def row_id(text: str) -> int:
    """Click's own range would print its nineteen digits in the help."""
    if not (text.isdecimal() and int(text) <= LARGEST_ID):
        raise ValueError(f"{text!r} is not the number of a case or a batch.")
    return int(text)


FOLDER = click.Path(file_okay=False, path_type=Path)
EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

cases_argument = click.argument("case_ids", metavar="CASE...", nargs=-1, required=True, type=row_id)
case_option = click.option("--case", "case_id", metavar="ID", type=row_id, help="Only this case.")
batch_option = click.option("--batch", "batch_id", metavar="ID", type=row_id, help="Only this batch's cases.")
