"""What teaching a design would do to the newest cases. Nothing is written, and only a few stamps are kept in memory."""

import heapq
from dataclasses import dataclass, field
from typing import Literal, get_args

from sqlalchemy import select
from sqlalchemy.orm import Session

from ..readings import Direction
from ..stamps.designs import VIGILANCE, Design, contradicts, lesson_for
from .database import Store
from .impressions import Impression, designs_in_force, next_cases, search
from .tables import Case

Effect = Literal["filled", "overturned", "contradicted", "unchanged"]
"""Overturned: it loses a value that another design gave it. Contradicted: it was read as something else."""

STAMPS_SHOWN = 12
CASES_PREVIEWED = 200
"""The newest. An auditor waits for each of their foreign stamps to be compared."""


@dataclass
class Group:
    """The stamps on which a design has one effect."""

    count: int = 0
    case_ids: set[int] = field(default_factory=set)
    least_alike: list[tuple[float, Impression]] = field(default_factory=list)

    def add(self, found: list[tuple[float, Impression]]) -> None:
        self.count += len(found)
        self.case_ids.update(impression.case_id for _, impression in found)
        self.least_alike = heapq.nsmallest(STAMPS_SHOWN, self.least_alike + found, key=lambda pair: pair[0])


def preview(store: Store, example: Impression, country: str, direction: Direction | None) -> dict[Effect, Group]:
    groups = {effect: Group() for effect in get_args(Effect)}
    design = Design(example.signature, country, direction, id=0)
    with store.snapshot() as session:
        designs = [*designs_in_force(session, example.model), design]
        after = _last_left_out(session) or 0
        while cases := next_cases(session, after):
            found = search(session, cases, design.signature, example.model)
            effects = [_effect(likeness, impression, design, designs) for likeness, impression in found]
            for effect, group in groups.items():
                group.add([pair for pair, its in zip(found, effects, strict=True) if its == effect])
            after = cases[-1]
    return groups


def is_a_sample(store: Store) -> bool:
    """Whether there are more cases than a preview looks at."""
    with store.snapshot() as session:
        return _last_left_out(session) is not None


def _last_left_out(session: Session) -> int | None:
    return session.scalar(select(Case.id).order_by(Case.id.desc()).offset(CASES_PREVIEWED).limit(1))


def _effect(likeness: float, impression: Impression, design: Design, designs: list[Design]) -> Effect | None:
    lessons = impression.lesson, lesson_for(impression.stamp, designs)
    before, after = (lesson.values if lesson else {} for lesson in lessons)
    if before != after:
        return "filled" if before.items() <= after.items() else "overturned"
    if likeness < VIGILANCE:
        return None
    return "contradicted" if contradicts(impression.stamp, design.country, design.direction) else "unchanged"
