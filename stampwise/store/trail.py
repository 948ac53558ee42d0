"""The append-only record of who did what. It names things by id, and never holds a holder's values."""

import re
from typing import Literal

from sqlalchemy import insert
from sqlalchemy.orm import Session

from .tables import TrailEvent

Action = Literal[
    "viewed", "corrected", "withdrew-correction", "moved-pages", "merged", "split", "decided", "exported", "printed",
    "erased", "uploaded", "retried", "reprocessed", "taught-design", "undid-design", "added-reference",
    "removed-reference", "imported-watchlist", "removed-watchlist", "signed-in", "failed-to-sign-in", "signed-out",
    "invited", "withdrew-invitation", "joined", "changed-role", "disabled-account", "enabled-account",
    "changed-password", "reset-password", "created-token", "revoked-token",
]  # fmt: skip

Detail = int | str | None
"""An id, a count, or a lowercase word of the product's own, such as a verdict, a format or a field's name."""

_WORD = re.compile(r"[a-z][a-z_-]*")


def record(
    session: Session, action: Action, *, user_id: int | None, case_id: int | None = None, **details: Detail
) -> None:
    """Call it in the transaction that makes the change. A command on the server has no user."""
    for name, value in details.items():
        if isinstance(value, str) and not _WORD.fullmatch(value):
            raise ValueError(f"The trail cannot be erased, so {name} must be a number or a fixed word.")
    given = {name: value for name, value in details.items() if value is not None}
    session.execute(insert(TrailEvent).values(action=action, user_id=user_id, case_id=case_id, details=given or None))
