"""What the overview cannot work out afterwards."""

import datetime

from sqlalchemy.orm import Mapped, mapped_column

from .base import Base


class BacklogSample(Base):
    """How many pages were queued or running."""

    __tablename__ = "backlog_samples"

    at: Mapped[datetime.datetime] = mapped_column(primary_key=True)
    pages: Mapped[int]
