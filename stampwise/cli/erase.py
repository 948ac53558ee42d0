"""`stampwise erase`."""

from collections.abc import Sequence

import click

from ..store.editing import StaleEditError
from ..store.erasure import erase_case, extent_of
from ..wording import counted
from .settings import load_settings
from .site import open_site
from .terminal import say, visible


def erase_cases(case_ids: Sequence[int], *, ask: bool) -> int:
    """Returns the exit status. A wrong number stops it before any case is erased."""
    status = 0
    with open_site(load_settings(), needs_broker=False) as site:
        for case_id in (wanted := dict.fromkeys(case_ids)):
            if (extent := extent_of(site.store, case_id)) is None:
                raise click.BadParameter(f"there is no case {case_id}.", param_hint="CASE")
            if ask:
                say(f"Case {case_id}: {visible(extent.name)}, {counted(extent.pages, 'page')}")
            if others := [str(other) for other in extent.kept_for if other not in wanted]:
                say(f"Case {case_id} shares {counted(extent.files_kept, 'file')}, kept for case {', '.join(others)}.")
        if ask:
            click.confirm(f"Erase {counted(len(wanted), 'case')} for good?", abort=True, err=True)
        for case_id in wanted:
            try:
                erase_case(site.store, case_id, user_id=None)
                say(f"Case {case_id} is erased.")
            except (LookupError, StaleEditError) as error:
                say(str(error))
                status = 1
    return status
