"""What all tables share."""

import datetime
from typing import Annotated, Any, ClassVar

from sqlalchemy import BigInteger, DateTime, Identity, MetaData, Text, func
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import DeclarativeBase, mapped_column

Id = Annotated[int, mapped_column(BigInteger, Identity(), primary_key=True)]
Now = Annotated[datetime.datetime, mapped_column(server_default=func.now())]
Json = Annotated[Any, mapped_column(JSONB(none_as_null=True))]
Counter = Annotated[int, mapped_column(server_default="0")]
Flag = Annotated[bool, mapped_column(server_default="false")]


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "%(table_name)s_pkey",
            "fk": "%(table_name)s_%(column_0_N_name)s_fkey",
            "uq": "%(table_name)s_%(column_0_N_name)s_key",
            "ix": "%(table_name)s_%(column_0_N_name)s_idx",
        }
    )
    type_annotation_map: ClassVar = {int: BigInteger, str: Text, datetime.datetime: DateTime(timezone=True)}
