"""Every setting, read from `STAMPWISE_*` environment variables."""

import ipaddress
import os
import re
from pathlib import Path
from typing import Annotated, Self

import platformdirs
from pydantic import Field, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from .logs import LogFormat
from .typed import parse_home

PREFIX = "STAMPWISE_"
EVERY_ADDRESS = ("0.0.0.0", "::")


class SettingsError(Exception):
    """A setting has a wrong value. The message names the variable and never repeats a password."""


def default_home() -> Path:
    if os.name == "posix" and os.geteuid() == 0:
        # Postgres refuses to run as root, and its own account cannot enter root's home.
        return Path("/var/lib/stampwise")
    return platformdirs.user_data_path("stampwise")


class Settings(BaseSettings):
    """See docs/settings.md."""

    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True, hide_input_in_errors=True)

    home: Path = Field(default_factory=default_home)
    database_url: str | None = Field(default=None, repr=False)
    broker_url: str | None = Field(default=None, repr=False)
    blob_folder: Path | None = None
    s3_bucket: str | None = None
    """A bucket's name, and after a slash perhaps a folder in it."""
    s3_endpoint: str | None = None
    s3_region: str = "us-east-1"
    s3_access_key: str | None = Field(default=None, repr=False)
    s3_secret_key: str | None = Field(default=None, repr=False)
    home_country: str | None = None
    """None stands for the Schengen area."""
    retention_days: int | None = Field(default=None, ge=1, le=36_500)
    """None keeps cases until somebody erases them."""

    workers: int | None = Field(default=None, ge=1, le=1024)
    """None stands for one on each core that this process may use."""
    window: int = Field(default=3, ge=1, le=100)
    """Pages in flight for each worker process."""
    lease_seconds: int = Field(default=60, ge=1, le=86_400)
    memory_mb: int = Field(default=4096, ge=1024)
    """For each worker process."""
    settle_seconds: int = Field(default=10, ge=1, le=86_400)
    """How long a watched folder must be left alone before its new files are taken."""

    log_format: LogFormat = "text"

    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65_535)
    trusted_hosts: Annotated[tuple[str, ...], NoDecode] = ("localhost", "127.0.0.1", "[::1]")
    https: bool = False
    """Whether browsers reach the dashboard through a proxy that adds TLS."""
    trusted_proxy: str | None = None
    """The address of that proxy, whose X-Forwarded-For header then says who is asking."""
    max_upload_mb: int = Field(default=2048, ge=1)

    @classmethod
    def load(cls) -> Self:
        """Read the environment, or raise `SettingsError`."""
        try:
            return cls()
        except ValidationError as error:
            problems = [
                "".join(f"{PREFIX}{str(name).upper()}: " for name in problem["loc"][:1])
                + problem["msg"].removeprefix("Value error, ")
                for problem in error.errors()
            ]
            raise SettingsError("\n".join(problems)) from None

    @classmethod
    def unknown_variables(cls) -> list[str]:
        """Those in the environment that look like settings and are none, as after a slip in typing."""
        known = {PREFIX + name.upper() for name in (*cls.model_fields, "command")}  # ops/run sets the last
        return sorted(name for name in os.environ if name.upper().startswith(PREFIX) and name.upper() not in known)

    def environment(self) -> dict[str, str]:
        """The variables from which a child process loads these same settings."""
        return {
            PREFIX + name.upper(): ",".join(value) if isinstance(value, tuple) else str(value)
            for name, value in self
            if value is not None
        }

    def dashboard_address(self, port: int) -> str:
        """Where a browser finds the dashboard that listens on this port."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        if self.https or self.host in EVERY_ADDRESS or host not in self.trusted_hosts:
            host = self.trusted_hosts[0].removeprefix(".")
        return f"https://{host}" if self.https else f"http://{host}:{port}"

    @property
    def blobs(self) -> Path:
        return self.blob_folder or self.home / "blobs"

    @field_validator("home", "blob_folder")
    @classmethod
    def _make_absolute(cls, folder: Path | None) -> Path | None:
        return folder and folder.expanduser().absolute()

    @field_validator("database_url")
    @classmethod
    def _check_database_url(cls, url: str | None) -> str | None:
        if url and not re.match(r"postgres(ql)?(\+\w+)?://", url):
            raise ValueError("must look like postgresql://user:password@host/database")
        return url

    @field_validator("broker_url")
    @classmethod
    def _check_broker_url(cls, url: str | None) -> str | None:
        if url and not url.startswith(("redis://", "rediss://", "redis+socket://")):
            raise ValueError("must look like redis://host:6379/0, rediss://host:6379/0 or redis+socket:///path")
        return url

    @field_validator("s3_endpoint")
    @classmethod
    def _check_s3_endpoint(cls, url: str | None) -> str | None:
        if url and not re.fullmatch(r"https?://([a-z\d.-]+|\[[a-f\d:]+\])(:\d+)?/?", url, re.IGNORECASE):
            raise ValueError("must look like https://host or http://host:port")
        return url

    @field_validator("home_country")
    @classmethod
    def _parse_home(cls, name: str | None) -> str | None:
        return name and parse_home(name)

    @field_validator("trusted_proxy")
    @classmethod
    def _check_proxy(cls, address: str | None) -> str | None:
        # It is compared as text, so a host's name would silently never match.
        return address if address in (None, "*") else str(ipaddress.ip_address(address or ""))

    @field_validator("trusted_hosts", mode="before")
    @classmethod
    def _split_hosts(cls, hosts: object) -> object:
        if isinstance(hosts, str):
            hosts = hosts.replace(",", " ").split()
        if not hosts:
            # Flask takes an empty list to mean that every host is trusted.
            raise ValueError("must name at least one host")
        return hosts

    @model_validator(mode="after")
    def _check_s3(self) -> Self:
        names = ("s3_bucket", "s3_endpoint", "s3_access_key", "s3_secret_key")
        missing = [PREFIX + name.upper() for name in names if getattr(self, name) is None]
        if 0 < len(missing) < len(names):
            raise ValueError(f"S3 also needs {' and '.join(missing)}")
        if self.s3_bucket and self.blob_folder:
            raise ValueError(f"Set {PREFIX}S3_BUCKET or {PREFIX}BLOB_FOLDER, not both")
        return self

    @model_validator(mode="after")
    def _check_servers(self) -> Self:
        if (self.database_url is None) != (self.broker_url is None):
            raise ValueError(f"Set both {PREFIX}DATABASE_URL and {PREFIX}BROKER_URL, or neither for private servers")
        return self
