"""Turning the comparison of portraits on and off."""

from dataclasses import dataclass
from pathlib import Path

import msgspec
from sqlalchemy import delete, func, select, true, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from ..screening.embedders import ModelFolder, describe, fetch_default
from ..screening.faces import FaceReader
from . import trail
from .comparisons import PORTRAITS, face_models
from .database import Lock, Store, lock, wake_dispatchers
from .links import take_turn, tell
from .tables import Document, FaceTemplate, Finding, SiteValue, TemplateState
from .watchlists import queue_photos

_STATES = {
    TemplateState.DONE: "stored",
    TemplateState.PENDING: "waiting",
    TemplateState.FACELESS: "too small or unclear",
    TemplateState.FAILED: "failed (see the log, and turn portraits on again)",
}


@dataclass(frozen=True)
class PortraitStatus:
    models: ModelFolder | None
    """None while portraits are off."""
    templates: dict[str, int]
    """How many are in each `TemplateState`."""

    @property
    def summary(self) -> str:
        if self.models is None:
            return "Portraits are not compared, and no face template is stored."
        counts = ", ".join(
            f"{self.templates[state]:,} {words}" for state, words in _STATES.items() if state in self.templates
        )
        model = Path(self.models.path, self.models.embedder.file)
        return f"Portraits are compared, with {model}. Faces: {counts or 'none yet'}."


def turn_on(store: Store, folder: Path | None, *, user_id: int | None) -> None:
    """Queue every portrait and photo that lacks a template from these models. Raises ModelError."""
    models = describe(folder or fetch_default(store.settings.home / "face-models"))
    FaceReader(models)
    with store.transaction() as session:
        lock(session, Lock.ENROLMENT)
        before = face_models(session)
        _forget(session, keep_templates=before is not None and before.version == models.version)
        session.add(SiteValue(name=PORTRAITS, value=msgspec.to_builtins(models)))
        pages = select(Document.page_id).where(Document.portrait.is_not(None))
        session.execute(insert(FaceTemplate).from_select(["page_id"], pages).on_conflict_do_nothing())
        queue_photos(session, true())
        failed = FaceTemplate.state == TemplateState.FAILED
        session.execute(update(FaceTemplate).where(failed).values(state=TemplateState.PENDING))
        trail.record(session, "turned-on-portraits", user_id=user_id)


def turn_off(store: Store, *, user_id: int | None) -> None:
    """Delete every template, and have the cases assessed again that had findings from them."""
    with store.transaction() as session:
        lock(session, Lock.ENROLMENT)
        if face_models(session):
            _forget(session, keep_templates=False)
            trail.record(session, "turned-off-portraits", user_id=user_id)


def portrait_status(store: Store) -> PortraitStatus:
    counts = select(FaceTemplate.state, func.count()).group_by(FaceTemplate.state)
    with store.snapshot() as session:
        return PortraitStatus(face_models(session), dict(session.execute(counts).all()))


def _forget(session: Session, *, keep_templates: bool) -> None:
    take_turn(session)
    session.execute(delete(SiteValue).where(SiteValue.name == PORTRAITS))
    if not keep_templates:
        found = select(Finding.case_id).where(Finding.code.in_(["portrait-match", "portrait-differs"]))
        failed = select(Document.case_id).join(FaceTemplate, FaceTemplate.page_id == Document.page_id)
        tell(session, session.scalars(found.union(failed.where(FaceTemplate.state == TemplateState.FAILED))))
        session.execute(delete(FaceTemplate))
    wake_dispatchers(session)
