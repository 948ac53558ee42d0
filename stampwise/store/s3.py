"""Blobs in an S3 bucket. Only the settings say where it is and which keys open it."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any, BinaryIO

import boto3
import botocore.session
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, ParamValidationError

from ..settings import PREFIX, Settings
from .blobs import Blob, Blobs, is_digest

RANGE_BYTES = 4 * 2**20
"""Most scans come in one request, and a page of a long PDF in a few."""

_WITHOUT_AWS_PROFILE = {
    "profile": (None, None, None, None),
    "config_file": (None, None, os.devnull, None),
    "credentials_file": (None, None, os.devnull, None),
}


class S3Blobs(Blobs):
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._bucket, _, folder = str(settings.s3_bucket).strip("/").partition("/")
        self._prefix = folder and f"{folder}/"

    @contextmanager
    def open(self, digest: str) -> Iterator[BinaryIO]:
        ranges = _Ranges(partial(self._fetch, digest))
        try:
            with io.BufferedReader(ranges) as stream:
                yield stream
        finally:
            if ranges.failure:
                raise ranges.failure

    def exists(self, digest: str) -> bool:
        try:
            with _as_os_errors():
                self._client.head_object(**self._address(digest))
        except FileNotFoundError:
            return False
        return True

    def delete(self, digest: str) -> None:
        with _as_os_errors():
            self._client.delete_object(**self._address(digest))

    def list(self) -> Iterator[Blob]:
        with _as_os_errors():
            paginator = self._client.get_paginator("list_objects_v2")
            for page in paginator.paginate(Bucket=self._bucket, Prefix=self._prefix, Delimiter="/"):
                for item in page.get("Contents", ()):
                    if is_digest(name := item["Key"].removeprefix(self._prefix)):
                        yield Blob(name, item["Size"], item["LastModified"].timestamp())

    def _write(self, digest: str, content: bytes) -> None:
        with _as_os_errors():
            self._client.put_object(**self._address(digest), Body=content)

    def _fetch(self, digest: str, start: int) -> tuple[bytes, int]:
        """The range that begins at `start`, and the size of the whole blob."""
        with _as_os_errors():
            answer = self._client.get_object(**self._address(digest), Range=f"bytes={start}-{start + RANGE_BYTES - 1}")
            return answer["Body"].read(), int(answer["ContentRange"].rpartition("/")[2])

    def _address(self, digest: str) -> dict[str, str]:
        return {"Bucket": self._bucket, "Key": self._prefix + digest}

    @cached_property
    def _client(self) -> Any:
        """Made on first use, so that a forked process has connections of its own."""
        return boto3.Session(botocore_session=botocore.session.Session(_WITHOUT_AWS_PROFILE)).client(
            "s3",
            endpoint_url=self._settings.s3_endpoint,
            region_name=self._settings.s3_region,
            aws_access_key_id=self._settings.s3_access_key,
            aws_secret_access_key=self._settings.s3_secret_key,
            config=Config(
                connect_timeout=5,
                read_timeout=20,
                defaults_mode="standard",  # "auto" would ask a metadata service
                proxies={},  # a proxy that was meant for other traffic must not see the pages
                retries={"mode": "standard", "total_max_attempts": 2},
            ),
        )


class _Ranges(io.RawIOBase):
    """A blob as a stream. A failed request looks like its end, and is kept in `failure`.

    If it were raised within a decoder, that would call the file damaged, or draw the page without its image.
    """

    def __init__(self, fetch: Callable[[int], tuple[bytes, int]]) -> None:
        self.failure: OSError | None = None
        self._fetch = fetch
        self._position = self._start = 0
        self._range, self._size = fetch(0)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size or self.failure:
            return 0
        offset = self._position % RANGE_BYTES
        if (start := self._position - offset) != self._start:
            try:
                (self._range, _), self._start = self._fetch(start), start
            except OSError as error:
                self.failure = error
                return 0
        part = self._range[offset : offset + len(buffer)]
        buffer[: len(part)] = part
        self._position += len(part)
        return len(part)


@contextmanager
def _as_os_errors() -> Iterator[None]:
    try:
        yield
    except ParamValidationError:
        raise OSError(f"{PREFIX}S3_BUCKET: is not the name of a bucket") from None
    except BotoCoreError as error:
        raise ConnectionError(f"Cannot reach the S3 bucket: {error}") from None
    except ClientError as error:
        message = f"Cannot use the S3 bucket: {error}"
        if error.response["Error"].get("Code") in ("404", "NoSuchKey"):
            raise FileNotFoundError(message) from None
        server_failed = error.response["ResponseMetadata"]["HTTPStatusCode"] >= 500
        raise (ConnectionError if server_failed else OSError)(message) from None
