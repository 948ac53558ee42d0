"""The log of the long-running processes. It names things by id, and leaves out the messages of exceptions."""

import datetime
import json
import logging
import sys
import traceback
from typing import Literal

LogFormat = Literal["text", "json"]

IDS = ("page", "case")
"""The only `extra` fields that are written. Libraries add others, such as a task's arguments."""


def start_logging(part: str, log_format: LogFormat) -> None:
    """Send all of this process's warnings and errors to standard error, uncaught ones too."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(part, log_format))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    sys.excepthook = lambda _, error, __: logging.critical("The process ends.", exc_info=error)


def without_message(error: BaseException) -> str:
    """An exception's type and traceback. Its message could quote a page."""
    return f"{type_of(error)}\n{''.join(traceback.format_tb(error.__traceback__))}"


def type_of(error: BaseException) -> str:
    """For a database error, the driver's, which says more."""
    return type(getattr(error, "orig", error)).__name__


class _Formatter(logging.Formatter):
    def __init__(self, part: str, log_format: LogFormat) -> None:
        super().__init__()
        self._part, self._format = part, log_format

    def format(self, record: logging.LogRecord) -> str:
        message = record.getMessage()
        if record.exc_info and (error := record.exc_info[1]):
            message += f"\nTraceback of {without_message(error)}"
        if self._format == "text":
            return f"{self.formatTime(record)} {record.levelname} {self._part}: {message}"
        summary, _, detail = message.partition("\n")
        fields = {
            "time": datetime.datetime.fromtimestamp(record.created, datetime.UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "part": self._part,
            "process": record.process,
            "logger": record.name,
            "message": summary,
            **{name: getattr(record, name, None) for name in IDS},
            "detail": detail or None,
        }
        return json.dumps({name: value for name, value in fields.items() if value is not None})
