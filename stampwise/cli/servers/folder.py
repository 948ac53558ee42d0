"""What the private servers keep under a home."""

import os
from pathlib import Path
from typing import Self

from ..errors import SetupError


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.data = path / "postgres"
        self.log = path / "servers.log"
        self.sockets = path / "sockets"
        """A link to a folder with a short path, since a socket's may have only about a hundred bytes."""
        self.gate = path / "gate.lock"
        """Held by the one command that is joining or leaving."""
        self.users = path / "users.lock"
        """Shared by the commands that use the servers."""
        self.keeper = path / "keeper.lock"
        """Held by the keeper."""
        self.running = path / "running.lock"
        """Held by the servers themselves, which outlast a killed keeper by a moment."""

    @classmethod
    def make(cls, home: Path) -> Self:
        path = home.absolute() / "servers"
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise SetupError(f"Cannot make {path}: {error.strerror}. Set STAMPWISE_HOME to another folder.") from None
        if path.stat().st_uid != os.geteuid():
            raise SetupError(f"{path} belongs to another user. Run as that user, or choose another STAMPWISE_HOME.")
        return cls(path)
