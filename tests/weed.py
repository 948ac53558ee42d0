"""A SeaweedFS of the tests' own, which serves S3 on 127.0.0.1."""

import json
import os
import socket
from contextlib import contextmanager

from processes import eventually, fetch, free_ports

from stampwise.cli.children import Child

KEYS = {"s3_access_key": "tests", "s3_secret_key": "only for this server"}
SERVICES = ("master", "volume", "filer", "s3")


@contextmanager
def seaweedfs(folder):
    """Yields the settings that reach it, but for the bucket."""
    credentials = {"accessKey": KEYS["s3_access_key"], "secretKey": KEYS["s3_secret_key"]}
    identity = {"name": "tests", "credentials": [credentials], "actions": ["Admin", "Read", "Write", "List"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    names = [f"{service}.{port}" for service in SERVICES for port in ("port", "port.grpc")]
    options = dict(zip(names, free_ports(len(names)), strict=True)) | {
        "ip": "127.0.0.1",
        "ip.bind": "127.0.0.1",
        "dir": folder,
        "master.telemetry": "false",
        "master.volumeSizeLimitMB": 64,
        "volume.max": 100,
        "volume.minFreeSpace": "1MiB",
        "s3": "true",
        "s3.config": folder / "s3.json",
        "s3.port.iceberg": 0,
    }
    command = [fetch("seaweedfs") / "weed", "server", *(f"-{name}={value}" for name, value in options.items())]
    with (
        (folder / "weed.log").open("w") as log,
        Child("SeaweedFS", command, stop_signal="KILL", cwd=folder, env={"PATH": os.defpath}, stderr=log) as server,
    ):

        def answers():
            assert server.running, (folder / "weed.log").read_text()
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", options["s3.port"])) == 0

        eventually(answers)
        yield {"s3_endpoint": f"http://127.0.0.1:{options['s3.port']}", **KEYS}
