"""Keeping the decoders' remarks off standard error. They name no file, and what matters of them is raised too."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr

_STANDARD_ERROR = 2


@contextmanager
def decoders_silenced() -> Iterator[None]:
    """Drop what libpng, libjpeg and libtiff write, while `sys.stderr` goes on working.

    They have no switch for it, and this affects the whole process, so it is for commands and not for the library.
    """
    copy = os.dup(_STANDARD_ERROR)
    with os.fdopen(copy, "w", buffering=1, errors="backslashreplace") as ours:
        os.dup2(nowhere := os.open(os.devnull, os.O_WRONLY), _STANDARD_ERROR)
        os.close(nowhere)
        try:
            with redirect_stderr(ours), warnings.catch_warnings():
                warnings.filterwarnings("ignore", module="PIL")
                yield
        finally:
            os.dup2(copy, _STANDARD_ERROR)
