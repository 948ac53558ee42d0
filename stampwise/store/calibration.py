"""Where a site's own ink check is kept."""

from typing import Any

import msgspec
from sqlalchemy import delete, select

from ..authenticity import InkCheck
from . import trail
from .database import Store
from .tables import SiteValue

_NAME = "ink-check"
STORED_CHECK = select(SiteValue.value).where(SiteValue.name == _NAME)


def check_from_json(value: Any) -> InkCheck:
    """A check that was fitted to another texture network would misjudge, so the shipped one then takes its place."""
    shipped = InkCheck.shipped()
    return msgspec.convert(value["check"], InkCheck) if value and value["base"] == shipped.version else shipped


def site_check(store: Store) -> InkCheck:
    with store.snapshot() as session:
        return check_from_json(session.scalar(STORED_CHECK))


def adopt(store: Store, check: InkCheck | None) -> None:
    """None goes back to the shipped check."""
    with store.transaction() as session:
        session.execute(delete(SiteValue).where(SiteValue.name == _NAME))
        if check:
            value = {"base": InkCheck.shipped().version, "check": msgspec.to_builtins(check)}
            session.add(SiteValue(name=_NAME, value=value))
        trail.record(session, "calibrated", user_id=None, check="own" if check else "shipped")
