"""Making the templates that are pending, and searching all the others for each.

One process enrols at a time, so of two like faces the later always finds the earlier.
"""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sqlalchemy import delete, func, insert, select, update
from sqlalchemy.orm import Session

from ..geometry import Box, Image
from ..logs import without_message
from ..pages import UnreadableError, decode_page
from ..screening.embedders import ModelError, ModelFolder, describe
from ..screening.faces import FaceReader, Vector
from .comparisons import face_models
from .database import Lock, Store, try_lock
from .links import take_turn, tell
from .tables import Document, FaceMatch, FaceTemplate, Page, TemplateState, WatchlistEntry

logger = logging.getLogger(__name__)

TEMPLATES_PER_STEP = 4

Made = tuple[TemplateState, Vector | None]


class Gallery:
    """The templates that are done, in memory. A template's vector never changes."""

    def __init__(self) -> None:
        self.ids = np.empty(0, np.int64)
        self.vectors: Vector = np.empty((0, 0), np.float32)

    def refresh(self, session: Session) -> None:
        done = session.scalar(select(func.array_agg(FaceTemplate.id)).where(FaceTemplate.state == TemplateState.DONE))
        if not (kept := np.isin(self.ids, done or [])).all():
            self.ids, self.vectors = self.ids[kept], self.vectors[kept]
        if new := np.setdiff1d(np.array(done or [], np.int64), self.ids).tolist():
            rows = session.execute(select(FaceTemplate.id, FaceTemplate.vector).where(FaceTemplate.id == func.any(new)))
            vectors = {template_id: np.frombuffer(vector, np.float32) for template_id, vector in rows if vector}
            self.ids = np.append(self.ids, list(vectors)).astype(np.int64)
            added = np.array(list(vectors.values()))
            self.vectors = np.concatenate([self.vectors, added]) if len(self.vectors) else added

    def within(self, vector: Vector, distance: float) -> dict[int, float]:
        squares = np.einsum("ij,ij->i", self.vectors, self.vectors) - 2 * self.vectors @ vector + vector @ vector
        near = np.flatnonzero(np.sqrt(squares.clip(0)) <= distance)
        return {int(self.ids[at]): float(np.linalg.norm(self.vectors[at] - vector)) for at in near}


class Enroller:
    """Keeps the models and the gallery from one step to the next."""

    def __init__(self) -> None:
        self._readers: dict[ModelFolder, FaceReader] = {}
        self._gallery = Gallery()

    def step(self, store: Store) -> bool:
        """Take one step, and return whether another may find more to do. The newest come first."""
        pending = select(FaceTemplate).where(FaceTemplate.state == TemplateState.PENDING)
        with store.transaction() as session:
            models = face_models(session)
            if models is None:
                self._readers, self._gallery = {}, Gallery()
            if not (models and try_lock(session, Lock.ENROLMENT) and models == face_models(session)):
                return False
            rows = session.scalars(pending.order_by(FaceTemplate.id.desc()).limit(TEMPLATES_PER_STEP)).all()
            results = {row.id: self._make(store, session, row, models) for row in rows}
            return bool(results) and self._record(session, results, models)

    def _make(self, store: Store, session: Session, row: FaceTemplate, models: ModelFolder) -> Made:
        try:
            reader, portrait = self._reader(models), _portrait(store, session, row)
            vector = reader.template(*portrait) if portrait else None
        except Exception as error:  # one odd portrait must not stop all that come after it
            known = isinstance(error, ModelError | UnreadableError | OSError)
            logger.error("Face template %d could not be made: %s", row.id, error if known else without_message(error))
            return TemplateState.FAILED, None
        return TemplateState.FACELESS if vector is None else TemplateState.DONE, vector

    def _reader(self, models: ModelFolder) -> FaceReader:
        if models not in self._readers:
            if describe(Path(models.path)) != models:
                raise ModelError(f"The face models in {models.path} have changed. Turn portraits on again.")
            self._readers = {models: FaceReader(models)}
        return self._readers[models]

    def _record(self, session: Session, results: dict[int, Made], models: ModelFolder) -> bool:
        """Returns False if all of these templates are being deleted."""
        take_turn(session)
        made = _held(session, list(results), to_change=True)
        for template_id in made:
            state, vector = results[template_id]
            values = {"state": state, "vector": None if vector is None else vector.tobytes()}
            session.execute(update(FaceTemplate).where(FaceTemplate.id == template_id).values(values))
        self._gallery.refresh(session)
        limit = models.embedder.match_distance(len(self._gallery.ids))
        matches = {}
        for template_id in made:
            if (vector := results[template_id][1]) is not None:
                near = self._gallery.within(vector, limit)
                for other in set(_held(session, list(near))) - {template_id}:
                    matches[template_id, other] = matches[other, template_id] = near[other]
        if matches:
            rows = [{"template_id": own, "other_id": other, "distance": matches[own, other]} for own, other in matches]
            session.connection().execute(insert(FaceMatch), rows)
        # The gallery may have outgrown the limit under which earlier matches were found.
        outgrown = session.scalars(delete(FaceMatch).where(FaceMatch.distance > limit).returning(FaceMatch.template_id))
        reached = {*made, *outgrown, *(own for own, _ in matches)}
        cases = select(Document.case_id).join(FaceTemplate, FaceTemplate.page_id == Document.page_id)
        tell(session, session.scalars(cases.where(FaceTemplate.id.in_(reached))))
        return bool(made)


def _portrait(store: Store, session: Session, row: FaceTemplate) -> tuple[Image, Box] | None:
    """None for a page that has stopped being a data page."""
    if photo := session.scalar(select(WatchlistEntry.photo).where(WatchlistEntry.id == row.entry_id)):
        image = decode_page(photo)
        return image, Box(0, 0, image.shape[1], image.shape[0])
    query = select(Page.digest, Page.number, Document.portrait).join(Document).limit(1)
    page = session.execute(query.where(Page.id == row.page_id, Document.portrait.is_not(None))).first()
    return (store.blobs.decode(page.digest, page.number), Box(*page.portrait)) if page else None


def _held(session: Session, template_ids: Sequence[int], *, to_change: bool = False) -> Sequence[int]:
    """Without those that are being deleted, whose deleter may be waiting for our turn to end."""
    query = select(FaceTemplate.id).where(FaceTemplate.id.in_(template_ids))
    return session.scalars(query.with_for_update(read=not to_change, key_share=True, skip_locked=True)).all()
